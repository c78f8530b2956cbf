"""Plain text files, as editors and shells save them."""

from pathlib import Path

from aspectra.errors import AspectraError


def read_text(path: str | Path) -> str:
    """UTF-8, or UTF-16 with its byte order mark."""
    content = Path(path).read_bytes()
    try:
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise AspectraError(f"{path} is not UTF-8 text.") from None
