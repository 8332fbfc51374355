"""This helper reads the text of a plot."""


def texts(artists):
    return [artist.get_text() for artist in artists]
