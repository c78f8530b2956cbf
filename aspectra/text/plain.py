"""A text without its markup and odd white space, and the way back to the original's offsets."""

import html
import re
from bisect import bisect_right

PARAGRAPH_BREAK = "\n"

_BLOCK_TAGS = "p|div|li|ul|ol|tr|td|th|table|h[1-6]|hr|blockquote|body|html"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|img|small|sub|sup"
# Only attributes with values, so that "a <b and c> d" stays text.
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*"""
_GAP = rf"(?:\s|&nbsp;|</?(?:br|{_BLOCK_TAGS}|{_INLINE_TAGS}){_ATTRIBUTES}\s*/?>|[\u00ad\u200b\u2060\ufeff])"
_NOISE = re.compile(
    rf"(?P<gap>(?! (?!{_GAP})){_GAP}++)|(?P<entity>&(?:amp;)*(?:[a-z]\w{{1,9}}|#\d{{1,7}}|#x[\da-f]{{1,6}});)"
    r"|[\ud800-\udfff]",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"\r\n|[\n\r\x85\u2028]|<br\b", re.IGNORECASE)
_BLOCK = re.compile(rf"</?(?:{_BLOCK_TAGS})\b|\u2029", re.IGNORECASE)


def _replacement(noise: re.Match[str]) -> str:
    found = noise[0]
    if noise["entity"]:
        # Scrapers often escape twice: &amp;quot;
        character = html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", found))
        return character if character.strip() else " "
    if not noise["gap"]:
        return "\ufffd"  # Half a surrogate pair, which no tokenizer takes.
    if _BLOCK.search(found) or len(_LINE_BREAK.findall(found)) > 1:
        return PARAGRAPH_BREAK
    return " " if found.strip("\u00ad\u2060") else ""


class PlainText:
    """`text` has entities decoded, one space for each gap, and `PARAGRAPH_BREAK` for a blank line or a block tag."""

    def __init__(self, original: str) -> None:
        pieces = []
        # After each change of length: the position in `text`, and what to add from there on.
        self._positions, self._shifts = [-1], [0]
        done = 0
        for noise in _NOISE.finditer(original):
            replacement = _replacement(noise)
            pieces += [original[done : noise.start()], replacement]
            done = noise.end()
            if removed := len(noise[0]) - len(replacement):
                self._shifts.append(self._shifts[-1] + removed)
                self._positions.append(done - self._shifts[-1])
        self.text = "".join(pieces) + original[done:]

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Where the non-empty `text[start:end]` stands in the original."""
        return (
            start + self._shifts[bisect_right(self._positions, start) - 1],
            end + self._shifts[bisect_right(self._positions, end) - 1],
        )
