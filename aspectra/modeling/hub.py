"""Every push goes through here. Files are uploaded by name, so nothing else in a folder can leave with them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, ModelCard
from transformers import AutoConfig, AutoTokenizer, PreTrainedTokenizerBase

from aspectra.checkpoint_format import ONNX_FILE, TERMS_FILE, WEIGHTS_FILE
from aspectra.errors import AspectraError, UnknownOptionError
from aspectra.modeling.card import CARD_FILE, is_model_card, model_card
from aspectra.modeling.integrity import made_from_weights
from aspectra.text.vocabulary import check_vocabulary

Names = str | Sequence[str] | None

_NAME_IN_USAGE = re.compile(r'(pipeline\("aspect-[\w-]+", model=")[^"]*')


@dataclass(frozen=True)
class PushOptions:
    """The options of `push_to_hub`. All but `store_terms` are those of a model or a `Trainer` in transformers.

    Args:
        store_terms: Upload the aspects and opinions of the training labels too.
        blocking: With False, the upload goes on in a thread, and the result is a `Future`.
        max_shard_size: It has no effect, since a checkpoint's weights are always one file.
        tags: From here on, the options go into the card's metadata.
    """

    store_terms: bool = False
    private: bool | None = None
    token: str | bool | None = None
    revision: str | None = None
    create_pr: bool = False
    commit_message: str | None = None
    commit_description: str | None = None
    blocking: bool = True
    max_shard_size: int | str | None = None
    tags: Names = None
    language: Names = None
    license: str | None = None
    model_name: str | None = None
    finetuned_from: str | None = None
    tasks: Names = None
    dataset_tags: Names = None
    dataset: Names = None
    dataset_args: Names = None

    @classmethod
    def from_keywords(cls, options: Mapping[str, Any]) -> Self:
        UnknownOptionError.check(options, [option.name for option in fields(cls)])
        return cls(**options)

    def with_tags(self, tags: Names) -> Self:
        return replace(self, tags=[*as_list(self.tags), *as_list(tags)])

    def card_metadata(self) -> dict[str, Any]:
        """What was given for the card, besides tags, under the names that the hub reads."""
        metadata = {name: getattr(self, name) for name in ("license", "model_name")}
        metadata |= {name: as_list(getattr(self, name)) for name in ("language", "tasks", "dataset", "dataset_args")}
        metadata |= {"base_model": self.finetuned_from, "datasets": as_list(self.dataset_tags)}
        return {name: value for name, value in metadata.items() if value}


def as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def push_folder(
    folder: Path, repo_id: str, options: PushOptions, tokenizer: PreTrainedTokenizerBase | None = None
) -> Any:
    """Upload a checkpoint in one commit. Gives that commit's address, or without `options.blocking` a future of it."""
    if options.store_terms and not made_from_weights(folder, TERMS_FILE):
        raise AspectraError(f"This model has no {TERMS_FILE} of its own to push.")
    names = ["config.json", WEIGHTS_FILE, *[ONNX_FILE] * made_from_weights(folder, ONNX_FILE)]
    names += [TERMS_FILE] * options.store_terms
    # The folder may change, or go, while a thread uploads.
    files = {name: folder / name if options.blocking else (folder / name).read_bytes() for name in names}
    tokenizer = tokenizer or AutoTokenizer.from_pretrained(folder)
    check_vocabulary(len(tokenizer), AutoConfig.from_pretrained(folder).backbone_config.vocab_size, "the model")
    files |= _tokenizer_files(tokenizer)
    repo_id = create_repo(repo_id, options.private, options.token)
    files[CARD_FILE] = _card(folder, repo_id, options)
    api = HfApi(token=options.token)
    commit = partial(_commit, api, repo_id, files, options)
    return commit() if options.blocking else api.run_as_future(commit)


def create_repo(repo_id: str, private: bool | None, token: str | bool | None) -> str:
    """The full id of the repository. It may exist already, but not as a public one if a private one is asked for."""
    api = HfApi(token=token)
    with _hub_errors(repo_id):
        repo_id = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
        is_public = private and api.model_info(repo_id).private is False
    if is_public:
        raise AspectraError(
            f"{repo_id} exists and is public, but a private repository was asked for. Nothing was uploaded. "
            "Make it private in its settings on the hub, or name another."
        )
    return repo_id


def _commit(api: HfApi, repo_id: str, files: Mapping[str, Path | bytes], options: PushOptions) -> str:
    revision = options.revision
    with _hub_errors(repo_id):
        if revision and not revision.startswith("refs/pr"):  # A pull request, too, needs its branch to exist.
            api.create_branch(repo_id, branch=revision, exist_ok=True)
        # An earlier model's export or terms must not stay beside these weights.
        stale = {ONNX_FILE, TERMS_FILE}.intersection(api.list_repo_files(repo_id, revision=revision)) - files.keys()
        operations: list[Any] = [
            *(CommitOperationAdd(*file) for file in files.items()),
            *map(CommitOperationDelete, stale),
        ]
        return api.create_commit(
            repo_id,
            operations,
            commit_message=options.commit_message or "Upload the model",
            commit_description=options.commit_description,
            revision=revision,
            create_pr=options.create_pr,
        )


@contextmanager
def _hub_errors(repo_id: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The client's errors and its HTTP library's share no narrower base.
        cause = " ".join(str(error).split())
        raise AspectraError(f"Could not push to {repo_id}. Check the name and `hf auth login`: {cause}") from error


def _tokenizer_files(tokenizer: PreTrainedTokenizerBase) -> dict[str, bytes]:
    """Without the paths that some tokenizers remember of where they were read from."""
    with TemporaryDirectory(prefix="aspectra-") as temporary:
        tokenizer.save_pretrained(temporary)
        vocabulary = Path(temporary, "tokenizer.json").read_bytes()
        config = json.loads(Path(temporary, "tokenizer_config.json").read_bytes())
    config = {key: value for key, value in config.items() if not key.endswith(("_file", "_path", "_dir"))}
    return {"tokenizer.json": vocabulary, "tokenizer_config.json": json.dumps(config, indent=2).encode()}


def _card(folder: Path, repo_id: str, options: PushOptions) -> bytes:
    own = is_model_card(folder / CARD_FILE)
    text = (folder / CARD_FILE).read_text(encoding="utf-8") if own else model_card(AutoConfig.from_pretrained(folder))
    card = ModelCard(_NAME_IN_USAGE.sub(rf"\g<1>{repo_id}", text))
    card.data["tags"] = list(dict.fromkeys([*as_list(card.data.get("tags")), *as_list(options.tags)]))
    for name, value in options.card_metadata().items():
        card.data[name] = value
    return str(card).encode()
