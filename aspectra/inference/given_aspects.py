"""The classifier's input, `{"text": ..., "aspects": [...]}`, checked and turned into offsets."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, NamedTuple

from aspectra.errors import AspectraError, NotTextError
from aspectra.text.limits import checked_text
from aspectra.text.mentions import Mentions, name_words
from aspectra.text.questions import Span

Item = Mapping[str, Any] | str
ITEM_FORM = '{"text": ..., "aspects": [...]}'
MAX_NAME_LENGTH = 1000


class Asked(NamedTuple):
    """A text, and a term with its offsets for each result. A name that the text does not mention has no offsets.

    A triplet whose aspect is not named has neither.
    """

    text: str
    aspects: list[tuple[str | None, Span | None]]

    @property
    def has_mentions(self) -> bool:
        return any(span for _, span in self.aspects)

    def unread(self) -> "Asked":
        """The same terms, with nothing for the model to answer."""
        return Asked(self.text, [(term, None) for term, _ in self.aspects])


def as_list(aspects: Any, name: str) -> list[Any]:
    """One aspect, or several. `name` says whose they are."""
    if isinstance(aspects, str | Mapping):
        return [aspects]
    if isinstance(aspects, bytes) or not isinstance(aspects, Iterable):
        raise NotTextError(f"The aspects of {name} are {aspects!r:.60}, not a list.")
    return list(aspects)


def read_item(item: Any, number: int, shared: list[Any] | None) -> Asked:
    """`shared` are the aspects of an item that has none of its own."""
    if shared is not None:
        item = dict(item) if isinstance(item, Mapping) else {"text": item}
        if item.get("aspects") is None:
            item["aspects"] = shared
    if not isinstance(item, Mapping) or not {"text", "aspects"} <= item.keys():
        found = f"has the keys {list(item)}" if isinstance(item, Mapping) else f"is {item!r:.60}"
        raise NotTextError(f"Item {number} {found}. Expected {ITEM_FORM}, or a text with the option `aspects`.")
    text = checked_text(item["text"], f"The text of item {number}")
    asked, mentions = Asked(text, []), None
    for aspect in as_list(item["aspects"], f"item {number}"):
        if _is_unnamed(aspect):
            asked.aspects.append((None, None))
            continue
        if not isinstance(aspect, str):
            spans = [_offsets(aspect, text, number)]
        elif len(aspect) > MAX_NAME_LENGTH:
            raise AspectraError(
                f"Item {number} has an aspect of {len(aspect):,} characters; the limit is {MAX_NAME_LENGTH:,}."
            )
        elif name_words(aspect):
            mentions = mentions or Mentions(text)
            spans = mentions.find(aspect, or_plural=True)
        else:
            raise AspectraError(f"Item {number} has the aspect {aspect!r}, which holds no word.")
        asked.aspects.extend([(text[start:end], (start, end)) for start, end in spans] or [(aspect, None)])
    return asked


def _is_unnamed(aspect: Any) -> bool:
    """Whether it is a triplet whose aspect is not named."""
    keys = "aspect", "aspect_start", "aspect_end"
    return isinstance(aspect, Mapping) and all(key in aspect and aspect[key] is None for key in keys)


def _offsets(aspect: Any, text: str, number: int) -> Span:
    """From `start` and `end`, or from `aspect_start` and `aspect_end`, as a triplet has them."""
    prefix = "aspect_" if isinstance(aspect, Mapping) and "aspect_start" in aspect else ""
    if not isinstance(aspect, Mapping) or not {f"{prefix}start", f"{prefix}end"} <= aspect.keys():
        raise NotTextError(
            f'Item {number} has the aspect {aspect!r:.60}. Expected a string or {{"start": ..., "end": ...}}.'
        )
    start, end = aspect[f"{prefix}start"], aspect[f"{prefix}end"]
    are_whole = all(isinstance(offset, Integral) and not isinstance(offset, bool) for offset in (start, end))
    if not (are_whole and 0 <= start < end <= len(text)):
        raise AspectraError(
            f"Item {number} has an aspect from {start!r} to {end!r}. Expected rising integers from 0 to {len(text)}."
        )
    there = text[start:end]
    if prefix and isinstance(term := aspect.get("aspect"), str) and name_words(term) != name_words(there):
        raise AspectraError(
            f"Item {number} has the aspect {term!r:.40} from {start} to {end}, where its text has {there!r:.40}."
        )
    return int(start), int(end)
