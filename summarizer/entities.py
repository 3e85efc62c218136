"""HTML's character references, as people and attackers write them."""

import html
import re

# Python refuses to read a number of thousands of digits, and zeros in front change nothing.
_LONG_NUMBER = re.compile(r"&#0*(\d{1,8})\d*")


def unescape(text: str) -> str:
    return html.unescape(_LONG_NUMBER.sub(r"&#\1", text) if "&#" in text else text)
