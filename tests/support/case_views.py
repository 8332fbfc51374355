"""These helpers read what `show` displays."""

import re
from html.parser import HTMLParser

from tests.support.made_up import make_run

LETTER = "We looked into it. " * 100 + "Your claim was {}. " + "Keep this letter. " * 100


class Page(HTMLParser):
    def __init__(self, displayed):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(displayed._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def headings(shown):
    return re.findall(r"=== Case (.*) ===", repr(shown))


def letters():
    denied, approved = (dict.fromkeys(["raw", "output"], LETTER.format(w)) for w in ("denied", "approved"))
    return make_run({"a": [denied | {"passed": False}], "b": [approved | {"passed": True}]})
