"""From bytes to text, whichever program saved them."""

import re

import chardet

# What spreadsheets and editors write. Each rarer encoding allowed makes a short file more doubtful.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "mac_roman", "cp932", "cp949", "cp950", "gb18030"),
    *(f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")),
    *(f"cp{page}" for page in range(1250, 1258)),
)
# ASCII says nothing of the encoding, and at the start it misleads chardet, which weighs only the
# first 16 kB and takes the capitals of a heading such as "BMI" for the signature of a picture.
_ASCII_OPENING = re.compile(rb"\A(?:[\x01-\x7f]{1000,}(?=[\r\n]|\Z)|[\x01-\x7f]+\Z|[A-Z]{2})")


def decode(data: bytes) -> tuple[str, str]:
    """The text without its byte-order mark, and its encoding. UnicodeError if it is not text."""
    encoding = chardet.detect(
        _ASCII_OPENING.sub(b"", data, count=1),
        max_bytes=len(data) + 1,
        include_encodings=_ENCODINGS,
        compat_names=False,
    )["encoding"]
    if encoding is None or "\0" in (text := data.decode(encoding)):
        raise UnicodeError("not text")
    return text, encoding
