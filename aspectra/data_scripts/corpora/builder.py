"""The `datasets` builder. Corpora differ only in their files and their reader, so one class builds them all."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from datasets import DatasetInfo, DownloadManager, Features, GeneratorBasedBuilder, List, SplitGenerator, Value
from datasets.fingerprint import Hasher

from aspectra.data_scripts.corpora import formats
from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.errors import AspectraError
from aspectra.schema import Example

_LABEL = {key: Value("string") for key in ("aspect", "opinion", "sentiment")} | {
    key: Value("int32") for key in ("aspect_start", "aspect_end", "opinion_start", "opinion_end")
}
FEATURES = Features({"text": Value("string"), "triplets": List(_LABEL)})
POINT_FEATURES = Features({**FEATURES, "triplets": List(_LABEL | {"request": Value("bool"), "topic": Value("string")})})


class CorpusBuilder(GeneratorBasedBuilder):
    """Builds the corpus called `name` from a local file for each split."""

    def __init__(self, name: str, files: dict[str, Path], **kwargs: Any) -> None:
        self.corpus = CORPORA[name]
        self.files = files
        # Builders cache by name, and would serve stale rows after a file or its reader changed.
        content = Hasher.hash([path.read_bytes() for path in (*files.values(), Path(formats.__file__))])
        super().__init__(dataset_name="aspectra", config_name=f"{name.replace('/', '-')}-{content}", **kwargs)

    def _info(self) -> DatasetInfo:
        source = self.corpus.source
        features = POINT_FEATURES if self.corpus.convention == "complete" else FEATURES
        return DatasetInfo(source.description, citation=source.credit, license=source.license, features=features)

    def _split_generators(self, dl_manager: DownloadManager) -> list[SplitGenerator]:
        # Read here: `datasets` hides an error in `_generate_examples` behind one of its own.
        return [SplitGenerator(split, {"examples": self._read(split, path)}) for split, path in self.files.items()]

    def _generate_examples(self, examples: list[Example]) -> Iterator[tuple[int, Example]]:
        yield from enumerate(examples)

    def _read(self, split: str, path: Path) -> list[Example]:
        try:
            examples = list(self.corpus.read_split(split, path))
        except (ValueError, LookupError, SyntaxError, TypeError) as error:
            raise AspectraError(f"{path} is not in its corpus's format: {type(error).__name__}: {error}") from error
        if not examples:
            raise AspectraError(f"{path} holds no text.")
        return examples
