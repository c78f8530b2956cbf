"""A text without its markup and odd white space, and the way back to the original's offsets."""

import html
import re
from bisect import bisect_right
from html.entities import html5

PARAGRAPH_BREAK = "\n"

_BLOCK_TAGS = "p|div|li|ul|ol|tr|td|th|table|h[1-6]|hr|blockquote|body|html"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|img|small|sub|sup"
# The first attribute has a value, so that "a <b and c> d" stays text.
_VALUE = r"""=(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)"""
_TAG = rf"/?(?:br|{_BLOCK_TAGS}|{_INLINE_TAGS})(?:\s+[\w:-]+{_VALUE}(?:\s+[\w:-]+(?:{_VALUE})?)*)?\s*/?"
_GAP = rf"(?:\s|&nbsp;|<{_TAG}>|&lt;/?(?:br|p) ?/?&gt;|[\u00ad\u200b\u2060\ufeff])"
_NOISE = re.compile(
    rf"(?P<gap>(?! (?!{_GAP})){_GAP}++)"
    r"|&(?:amp;)*(?P<entity>[a-z]\w{1,9}|#\d{1,7}|#x[\da-f]{1,6});"  # Scrapers often escape twice: &amp;quot;
    r"|[\ud800-\udfff]",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"(?:<|&lt;)br\b[^\r\n<&]*(?:\r?\n)?|\r{0,2}\n|[\r\x85\u2028]", re.IGNORECASE)
_BLOCK = re.compile(rf"(?:<|&lt;)/?(?:{_BLOCK_TAGS})\b|\u2029", re.IGNORECASE)


def _replacement(noise: re.Match[str]) -> tuple[str, int]:
    """What stands for the noise, and where the replaced part ends."""
    if name := noise["entity"]:
        if not name.startswith("#") and f"{name};" not in html5:  # As in "salt&amp;pepper; awful".
            return "&", noise.start("entity")
        character = html.unescape(f"&{name};")
        return character if character.strip() else " ", noise.end()
    if not (gap := noise["gap"]):
        return "\ufffd", noise.end()  # Half a surrogate pair, which no tokenizer takes.
    if _BLOCK.search(gap) or len(_LINE_BREAK.findall(gap)) > 1:
        return PARAGRAPH_BREAK, noise.end()
    return " " if gap.strip("\u00ad\u2060") else "", noise.end()


class PlainText:
    """`text` has entities decoded, one space for each gap, and `PARAGRAPH_BREAK` for a blank line or a block tag."""

    def __init__(self, original: str) -> None:
        pieces = []
        # After each change of length: the position in `text`, and what to add from there on.
        self._positions, self._shifts = [-1], [0]
        done = 0
        for noise in _NOISE.finditer(original):
            replacement, end = _replacement(noise)
            pieces += [original[done : noise.start()], replacement]
            done = end
            if removed := end - noise.start() - len(replacement):
                self._shifts.append(self._shifts[-1] + removed)
                self._positions.append(done - self._shifts[-1])
        self.text = "".join(pieces) + original[done:]

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Where the non-empty `text[start:end]` stands in the original."""
        return (
            start + self._shifts[bisect_right(self._positions, start) - 1],
            end + self._shifts[bisect_right(self._positions, end) - 1],
        )

    def original_spans(self, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """The same for many. Most texts have nothing that changes their length."""
        return spans if len(self._shifts) == 1 else [self.original_span(start, end) for start, end in spans]
