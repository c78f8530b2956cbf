"""The one way from texts to triplets: sentences, windows, sorted batches, the model, offsets."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, tee
from typing import TYPE_CHECKING, Any

import numpy as np
from tokenizers import Tokenizer

from aspectra.errors import AspectraError, NotTextError, parameter
from aspectra.inference.batching import Arrays, Backend, sorted_batches
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.context import Scoring
from aspectra.inference.corrections import Corrections, read_corrections
from aspectra.inference.corrections.store import LOWEST_CANDIDATE, CorrectionStore, ModelTraits
from aspectra.inference.decoding import Candidate, drop_duplicates, place, read_pairs
from aspectra.inference.runner import CHUNK_CHARACTERS, CHUNK_TEXTS, Runner, check_batch_size
from aspectra.inference.wordings import read_points
from aspectra.schema import CONVENTIONS, SENTIMENTS, TRIPLET_TASK, Convention, Neighbor, PointVectors, Triplet
from aspectra.text.chunks import chunks
from aspectra.text.language import other_language
from aspectra.text.limits import checked_text
from aspectra.text.parsing import Heads, parser_for
from aspectra.text.windows import Window, WindowEncoder, Words, count_tokens
from aspectra.topics import Topics, TopicSet, read_topics
from aspectra.topics.named import TopicSorter
from aspectra.topics.vectors import unit

if TYPE_CHECKING:
    from aspectra.data_scripts.label_files import Labels

# How many recent windows a call remembers, so that a repeated one is computed once. Vectors take more memory.
_REMEMBERED_WINDOWS, _REMEMBERED_WITH_VECTORS = 20_000, 4_000

_REMEMBERED_TOPIC_SETS = 8
_LEAST_TOPIC_CHANCE = 0.12  # Where no known name is so likely, a point's aspect is its topic.

_Seen = tuple[Words, Heads]  # All that a model sees of a window.
_Found = list[tuple[Candidate, dict[str, Any]]]  # A window's candidates, each with the rest of its triplet's keys.


class TripletExtractor(Runner):
    """Finds triplets in raw text. The pipeline, the command line and evaluation all use it.

    >>> [triplets] = TripletExtractor.load().extract(["The soup was cold."])
    >>> triplets[0]["aspect"], triplets[0]["opinion"], triplets[0]["sentiment"]
    ('soup', 'cold', 'negative')
    """

    task = TRIPLET_TASK

    def __init__(
        self, backend: Backend, tokenizer: Tokenizer, config: Mapping[str, Any], checkpoint: Checkpoint | None = None
    ) -> None:
        super().__init__(backend, tokenizer, config, checkpoint)
        self.encoder = WindowEncoder(tokenizer, config["max_tokens"], parser_for(config))
        self._sorters: dict[TopicSet, TopicSorter] = {}
        self._correction_stores: dict[bool, tuple[Corrections, CorrectionStore]] = {}  # The last of each convention.

    @property
    def conventions(self) -> tuple[Convention, ...]:
        """Those that the model gives, the default first."""
        return CONVENTIONS[self.config.get("convention", "explicit")]

    @property
    def has_topics(self) -> bool:
        return bool(self.config.get("topic_size"))

    def threshold(self, explicit: bool = False) -> float:
        """The lowest score that is kept by default."""
        return self.config[self.setting_name("threshold", explicit)]

    def setting_name(self, name: str, explicit: bool) -> str:
        """The config's field for `threshold`, `score_scale` or `score_shift`. Each convention has its own."""
        if explicit and "explicit" not in self.conventions:
            raise AspectraError(f"This model gives only the complete convention. Leave out {parameter('explicit')}.")
        return f"explicit_{name}" if explicit and len(self.conventions) > 1 else name

    def extract(
        self,
        texts: Iterable[str],
        threshold: float | None = None,
        batch_size: int | None = None,
        evidence: bool = False,
        *,
        explicit: bool = False,
        topics: Topics | None = None,
        corrections: "Labels | Corrections | None" = None,
        any_language: bool = False,
        vectors: bool = False,
    ) -> Iterator[list[Triplet]]:
        """Each text's triplets, lazily and in order.

        Args:
            threshold: The lowest score to keep. By default the model's own.
            batch_size: The most windows in a batch. By default, as many as suit their length and the device.
            evidence: Add the training triplets that the model retrieved for each triplet.
            explicit: Give the papers' task: only opinion words with a named aspect.
            topics: Your own topics: hints by name, a list of names, or a topics file. A point that fits none has the
                topic None.
            corrections: A label file, or its examples. They come out as labelled, and similar points follow.
            any_language: Also read texts that are clearly in none of the model's languages.
            vectors: Add each point's `PointVectors`.
        """
        threshold = self.threshold(explicit) if threshold is None else threshold
        if isinstance(texts, str):
            raise NotTextError("`extract` takes many texts. Put a single one in a list.")
        if not 0 <= threshold <= 1:
            raise AspectraError(f"The threshold is {threshold}; it must be from 0 to 1.")
        check_batch_size(batch_size)
        if vectors:
            self._require_topics()
        sorter = None if topics is None else self.topic_sorter(topics)
        wanted = {"evidence"} if evidence else set()
        wanted |= {"vectors"} if vectors or sorter else set()
        languages = () if any_language else self.config.get("languages") or ()
        if corrections is None and not sorter:
            return self._points(texts, threshold, explicit, wanted, languages, batch_size)
        store = None if corrections is None else self._correction_store(read_corrections(corrections), explicit)
        wanted |= {"vectors"} if self.has_topics else set()
        floor = threshold if store is None else min(threshold, LOWEST_CANDIDATE)

        def finished(points: list[Triplet], text: str) -> list[Triplet]:
            if store is not None:
                points = store.apply(text, points, threshold)
            if sorter:
                for point, topic in zip(points, sorter.sort(text, points), strict=True):
                    if store is None or not store.keeps_topic(point, sorter.topics.names):
                        point["topic"] = topic
            return _with_keys(points, evidence, vectors)

        texts, copies = tee(texts)
        return map(finished, self._points(texts, floor, explicit, wanted, languages, batch_size), copies)

    def topic_sorter(self, topics: Topics) -> TopicSorter:
        """The topics with their hints embedded, which is done once for many calls."""
        if not (sorter := self._sorters.get(topics := read_topics(topics))):
            sorter = TopicSorter(topics, self.embed, partial(self.extract, any_language=True, vectors=True))
            self._sorters = dict([*self._sorters.items(), (topics, sorter)][-_REMEMBERED_TOPIC_SETS:])
        return sorter

    def score_pairs(self, texts: Iterable[str], floor: float, explicit: bool = False) -> Iterator[list[Triplet]]:
        """Each text's pairs that score at least `floor`, overlapping ones too, with the model's raw `probabilities`."""
        read = partial(read_pairs, threshold=floor, rescaling=(1, 0), complete=self._is_complete(explicit))
        return ([*chain(*sentences)] for sentences in self._extract(texts, read, explicit, {"probabilities"}))

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector [texts, size] for the meaning of each text, such as a topic's name. With no word, zeros."""
        self._require_topics()
        if isinstance(texts, str):
            raise NotTextError("`embed` takes many texts. Put a single one in a list.")
        windows = self.encoder.read(checked_text(text, f"Item {i}") for i, text in enumerate(texts))
        needed = dict.fromkeys((window.words, window.heads) for of_text in windows.values() for window in of_text)
        found: dict[_Seen, np.ndarray] = {}
        for batch, output in self._run(needed, False, None):
            found.update(zip(batch, output["sentence_vectors"], strict=True))
        vectors = np.zeros((len(texts), self.config["topic_size"]), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            vector += sum(found[window.words, window.heads] for window in windows[text])
        return unit(vectors)

    def _points(
        self,
        texts: Iterable[str],
        threshold: float,
        explicit: bool,
        wanted: set[str],
        languages: Sequence[str] = (),
        batch_size: int | None = None,
    ) -> Iterator[list[Triplet]]:
        scale, shift = (self.setting_name(name, explicit) for name in ("score_scale", "score_shift"))
        rescaling = self.config.get(scale, 1), self.config.get(shift, 0)
        extract = partial(self._extract, explicit=explicit, wanted=wanted, languages=languages, batch_size=batch_size)
        if not self._is_complete(explicit):
            found = extract(texts, partial(read_pairs, threshold=threshold, rescaling=rescaling))
            return (drop_duplicates(chain(*sentences)) for sentences in found)
        scoring = Scoring(*rescaling, self.config.get("context_weight", 0))
        found = extract(texts, partial(read_points, lowest=scoring.lowest_raw_score(threshold)))
        return (drop_duplicates(scoring.kept(sentences, threshold)) for sentences in found)

    def _correction_store(self, corrections: Corrections, explicit: bool) -> CorrectionStore:
        if (last := self._correction_stores.get(explicit)) and last[0] == corrections:
            return last[1]
        texts, wanted = [example["text"] for example in corrections.examples], {"vectors"} if self.has_topics else set()
        names, key_size = self.config.get("topic_names") or (), self.config.get("key_size", 0)
        has_requests, embed = "complete" in self.conventions, self.embed if wanted else None
        model = ModelTraits(explicit, self._is_complete(explicit), has_requests, names, key_size, embed)
        store = CorrectionStore(corrections.examples, self._points(texts, LOWEST_CANDIDATE, explicit, wanted), model)
        self._correction_stores[explicit] = corrections, store
        return store

    def _is_complete(self, explicit: bool) -> bool:
        return not explicit and self.conventions[0] == "complete"

    def _require_topics(self) -> None:
        if not self.has_topics:
            raise AspectraError(
                "This model has no topic vectors. The bundled model has them, and so do its fine-tunes."
            )

    def _run(
        self, windows: Iterable[_Seen], explicit: bool, batch_size: int | None
    ) -> Iterator[tuple[list[_Seen], Arrays]]:
        """Batches of the windows, each with the model's output."""

        def pack(batch: list[_Seen]) -> Arrays:
            arrays = self.encoder.pack(*zip(*batch, strict=True))
            return arrays | {"explicit": np.full(len(batch), explicit)} if len(self.conventions) > 1 else arrays

        batches = list(sorted_batches(windows, self.backend, batch_size, lambda seen: count_tokens(seen[0])))
        return zip(batches, self.backend.run(map(pack, batches)), strict=True)

    def _extract(
        self,
        texts: Iterable[str],
        read: Callable[[Arrays], list[Candidate]],
        explicit: bool,
        wanted: set[str],
        languages: Sequence[str] = (),
        batch_size: int | None = None,
    ) -> Iterator[list[list[Triplet]]]:
        """For each text, the triplets of each of its sentences."""
        known: OrderedDict[_Seen, _Found] = OrderedDict()
        checked = (checked_text(text, f"Item {i}") for i, text in enumerate(texts))
        for chunk in chunks(checked, CHUNK_TEXTS, CHUNK_CHARACTERS):
            windows = self.encoder.read(text for text in chunk if not other_language(text, languages))
            needed = dict.fromkeys((window.words, window.heads) for of_text in windows.values() for window in of_text)
            for batch, output in self._run([seen for seen in needed if seen not in known], explicit, batch_size):
                found: list[_Found] = [[] for _ in batch]
                for candidate in read(output):
                    found[candidate.row].append((candidate, self._details(candidate, output, wanted)))
                known.update(zip(batch, found, strict=True))
            for text in chunk:
                yield _by_sentence(text, windows.get(text, ()), known)
            for seen in needed:
                known.move_to_end(seen)
            while len(known) > (_REMEMBERED_WITH_VECTORS if "vectors" in wanted else _REMEMBERED_WINDOWS):
                known.popitem(last=False)

    def _details(self, candidate: Candidate, output: Arrays, wanted: set[str]) -> dict[str, Any]:
        """The keys of its triplet that depend on the model, or on what was asked for."""
        details: dict[str, Any] = {}
        i = candidate.pair
        if "requests" in output:
            details["request"] = candidate.request
        if "topics" in output:
            details["topic"] = self.config["topic_names"][output["topics"][i]]
            if candidate.aspect and "topic_chances" in output and output["topic_chances"][i] < _LEAST_TOPIC_CHANCE:
                details["topic"] = None  # `place` knows the aspect's text.
        if "probabilities" in wanted:
            details["probabilities"] = output["scores"][i].tolist()
        if "evidence" in wanted:
            columns = ("neighbors", "neighbor_labels", "neighbor_weights") if "neighbors" in output else ()
            neighbors = zip(*(output[column][i].tolist() for column in columns), strict=True)
            details["evidence"] = [self._neighbor(*each) for each in neighbors if each[1] < len(SENTIMENTS)]
        if "vectors" in wanted:
            topic, phrase, key = (output[name][i].copy() for name in ("topic_vectors", "phrase_vectors", "pair_keys"))
            details["vectors"] = PointVectors(topic, phrase, output["sentence_vectors"][candidate.row].copy(), key)
        return details

    def _neighbor(self, entry: int, label: int, weight: float) -> Neighbor:
        terms = self.checkpoint.store_terms if self.checkpoint else None
        aspect, opinion = terms[entry] if terms else (None, None)
        return {"aspect": aspect, "opinion": opinion, "sentiment": SENTIMENTS[label], "weight": round(weight, 4)}


def _by_sentence(text: str, windows: Iterable[Window], found: Mapping[_Seen, _Found]) -> list[list[Triplet]]:
    sentences: list[list[Triplet]] = []
    for window in windows:
        if window.opens_sentence:
            sentences.append([])
        sentences[-1] += filter(None, (place(*each, window, text) for each in found[window.words, window.heads]))
    return sentences


def _with_keys(points: list[Triplet], evidence: bool, vectors: bool) -> list[Triplet]:
    """The points with the optional keys that were asked for. A corrected one has no evidence."""
    for point in points:
        if not vectors:
            point.pop("vectors", None)
        if evidence:
            point.setdefault("evidence", [])
    return points
