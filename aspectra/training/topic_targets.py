"""What the topic head learns: a sentence embedder's vectors of each label's topic, its phrase, and its sentence."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from aspectra.modeling.base import no_progress_bars
from aspectra.modeling.rli.topics import TopicHead, TopicTargets, mean_word
from aspectra.modeling.triplet_targets import TrainingRow
from aspectra.text.windows import WindowEncoder

Embed = Callable[[Sequence[str]], Tensor]  # From texts to unit vectors [texts, size].

_MOST_NEW_NAMES = 1200  # Each is compared with every point.


class TopicTeacher:
    """Embeds all that the rows need, once, and gives the model the names of their topics.

    With a `name_count`, the model forgets its own names and gets that many. The commonest come first.
    """

    def __init__(self, head: TopicHead, rows: Sequence[TrainingRow], embed: Embed, name_count: int = 0) -> None:
        topics = Counter(topic for row in rows for topic in row.topics if topic)
        texts = dict.fromkeys([*topics, *(text for row in rows for text in (*row.texts, *_phrases(row)))])
        self._places: dict[str | None, int] = {text: i for i, text in enumerate(texts, 1)} | {None: 0}
        self._vectors = nn.functional.pad(embed(list(texts)).half(), (0, 0, 1, 0))
        if name_count:
            head.forget_names()
        known = set(head.config.topic_names or ())
        new = [name for name, _ in topics.most_common() if name not in known][: name_count or _MOST_NEW_NAMES]
        head.add_names(new, self._look_up(new))
        self._names: dict[str | None, int] = {name: i for i, name in enumerate(head.config.topic_names or ())}

    def targets(self, rows: Sequence[TrainingRow]) -> TopicTargets:
        """A row of several sentences has their mean."""
        topics = [topic for row in rows for topic in row.topics]
        owners = torch.tensor([i for i, row in enumerate(rows) for _ in row.texts])
        sentences = self._look_up(text for row in rows for text in row.texts)
        sentences = sentences.new_zeros(len(rows), sentences.shape[1]).index_add_(0, owners, sentences)
        phrases = self._look_up(phrase for row in rows for phrase in _phrases(row))
        names = torch.tensor([self._names.get(topic, -1) for topic in topics], dtype=torch.long)
        return TopicTargets(self._look_up(topics), phrases, nn.functional.normalize(sentences), names)

    def _look_up(self, texts: Iterable[str | None]) -> Tensor:
        return self._vectors[torch.tensor([self._places[text] for text in texts], dtype=torch.long)].float()


def short_rows(
    rows: Sequence[TrainingRow], vocabulary: Iterable[str], count: int, encoder: WindowEncoder
) -> list[TrainingRow]:
    """Up to `count` topics, aspects and words as texts of their own. Users' topic names are as short."""
    aspects = Counter(aspect.lower() for row in rows for aspect, _ in row.terms if aspect)
    topics = Counter(topic for row in rows for topic in row.topics if topic)
    texts = [*topics, *(aspect for aspect, uses in aspects.most_common() if uses > 1), *vocabulary]
    # A topic's name weighs most, so the usual ones come several times.
    texts = [*dict.fromkeys(texts)][:count] + [name for name, n in topics.items() if n >= 20] * 4
    windows = encoder.read(texts)
    return [
        TrainingRow(window.words, (), (), (-1,), 0, texts=(text,), labelled=False)
        for text in texts
        for window in windows[text][:1]
    ]


def sentence_embedder(name: str, device: torch.device) -> Embed:
    """A sentence-transformers model that takes the mean of its tokens."""
    with no_progress_bars():
        model = AutoModel.from_pretrained(name, use_kernels=False).to(device).eval()
    tokenizer, size = AutoTokenizer.from_pretrained(name).backend_tokenizer, 2048 if device.type == "cuda" else 64
    tokenizer.enable_padding()
    tokenizer.enable_truncation(128)

    @torch.no_grad()
    def embed(texts: Sequence[str]) -> Tensor:
        vectors = torch.empty(len(texts), model.config.hidden_size, dtype=torch.half)
        order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
        for places in (order[start : start + size] for start in range(0, len(order), size)):
            encoded = tokenizer.encode_batch_fast([texts[i] for i in places])
            ids = torch.from_numpy(np.array([each.ids for each in encoded])).to(device)
            mask = torch.from_numpy(np.array([each.attention_mask for each in encoded])).to(device)
            with torch.autocast("cuda", torch.float16, enabled=device.type == "cuda"):
                means = mean_word(model(ids, mask).last_hidden_state.float(), mask)
            vectors[places] = nn.functional.normalize(means).half().cpu()
        return vectors

    return embed


def _phrases(row: TrainingRow) -> list[str]:
    return [(f"{aspect} {opinion}" if aspect else opinion).lower() for aspect, opinion in row.terms]
