"""Making a site's text safe to print."""

# Control codes become their visible Unicode pictures, so they neither act nor vanish.
_PICTURES = {code: chr(0x2400 + code) for code in range(0x20) if chr(code) not in "\n\t"}
_PICTURES[0x7F] = "␡"
_PICTURES |= {
    code: f"<{code:04X}>"
    for code in (*range(0x80, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A), *range(0xD800, 0xE000))
}
_ONE_LINE = _PICTURES | {ord("\n"): "↵", ord("\t"): " "}


def printable(text: str) -> str:
    return text if text.replace("\n", "").isprintable() else text.replace("\r\n", "\n").translate(_PICTURES)


def one_line(text: str) -> str:
    return text if text.isprintable() else text.replace("\r\n", "\n").translate(_ONE_LINE)
