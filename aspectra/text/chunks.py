"""A stream of texts in lists of bounded size."""

from collections.abc import Iterable, Iterator


def chunks(texts: Iterable[str], max_texts: int, max_characters: int) -> Iterator[list[str]]:
    """A list ends with the text that brings it to either limit."""
    chunk, characters = [], 0
    for text in texts:
        chunk.append(text)
        characters += len(text)
        if len(chunk) == max_texts or characters >= max_characters:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
