"""The text that a visitor reads in some HTML."""

from html.parser import HTMLParser

_INLINE = {"a", "abbr", "b", "bdi", "code", "em", "i", "mark", "s", "span", "strong", "sub", "sup"}


def visible_text(html: str) -> str:
    """On one line, with single spaces."""
    parser = _Parser()
    parser.feed(html)
    parser.close()
    return " ".join("".join(parser.parts).split())


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._is_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._is_code = tag in ("script", "style")

    def handle_endtag(self, tag: str) -> None:
        self._is_code = False
        if tag not in _INLINE:
            self.parts.append(" ")

    def handle_data(self, data: str) -> None:
        if not self._is_code:
            self.parts.append(data)
