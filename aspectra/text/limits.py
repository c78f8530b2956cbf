"""What counts as a text, for reviews, pipelines and labels alike."""

from aspectra.errors import AspectraError, NotTextError

MAX_TEXT_LENGTH = 2_000_000


def checked_text(text: object, name: str) -> str:
    """`name` says where the text is, such as "Item 3"."""
    if not isinstance(text, str):
        raise NotTextError(f"{name} is {text!r:.60} ({type(text).__name__}), not a string.")
    if len(text) > MAX_TEXT_LENGTH:
        raise AspectraError(f"{name} has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}. Split it.")
    return text
