"""These helpers read a report that is open in a browser."""

ATTACK = '</script><script>document.title = "ran"</script><img src=x onerror="document.title = \'ran\'"><!--'


def listed(page):
    return page.locator("#case-table tbody th span").all_inner_texts()


def numbers(page):
    return [int(text.split()[-1]) for text in listed(page)]


def sides(page):
    return [text.split("\n")[-1] for text in page.locator(".side-by-side h3").all_inner_texts()]


def open_first_case(page):
    page.locator("#case-table tbody th a").first.click()


def go_back(page):
    """Press Back within one page. In Firefox, Playwright's own method would wait for a page to load."""
    page.evaluate("new Promise(done => { addEventListener('popstate', () => done()); history.back() })")
