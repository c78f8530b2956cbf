"""A user's values as text to store and to show."""


def cell_text(value: object) -> str:
    """A cell without its padding. None, and the NaN, NaT and NA of a data frame, are blank."""
    text = str(value).strip()
    return "" if not isinstance(value, str) and text in ("None", "nan", "NaT", "<NA>") else encodable(text)


def encodable(text: str) -> str:
    """`text` with a "?" for each half of an emoji that an export cut in two, so that offsets still hold."""
    return text.encode(errors="replace").decode()


def clip(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
