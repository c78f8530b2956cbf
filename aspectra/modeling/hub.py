"""Every push goes through here. Files are uploaded by name, so nothing else in a folder can leave with them."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, ModelCard
from transformers import AutoConfig, AutoTokenizer, PreTrainedTokenizerBase

from aspectra.checkpoint_format import ONNX_FILE, TERMS_FILE, WEIGHTS_FILE
from aspectra.errors import AspectraError
from aspectra.modeling.base import AspectraModel
from aspectra.modeling.card import CARD_FILE, is_model_card, model_card, settings_of
from aspectra.modeling.integrity import made_from_weights
from aspectra.text.vocabulary import check_vocabulary

logger = logging.getLogger(__name__)


def push_model(model: AspectraModel, tokenizer: PreTrainedTokenizerBase | None, repo_id: str, **options: Any) -> str:
    if folder := _unchanged_source(model):
        return push_folder(folder, repo_id, tokenizer=tokenizer, **options)
    if tokenizer is None and not (model.source_folder or model.name_or_path):
        raise AspectraError("This model came from no checkpoint. Give `push_to_hub` its `tokenizer`.")
    tokenizer = tokenizer or AutoTokenizer.from_pretrained(model.source_folder or model.name_or_path)
    logger.warning("The model is not that of a saved folder, so it goes without an ONNX graph or measured scores.")
    with TemporaryDirectory(prefix="aspectra-") as temporary:
        model.save_pretrained(temporary)
        return push_folder(Path(temporary), repo_id, tokenizer=tokenizer, **options)


def push_folder(
    folder: Path,
    repo_id: str,
    *,
    tokenizer: PreTrainedTokenizerBase | None = None,
    store_terms: bool = False,
    private: bool | None = None,
    token: str | bool | None = None,
    revision: str | None = None,
    create_pr: bool = False,
    commit_message: str | None = None,
    commit_description: str | None = None,
    tags: Sequence[str] | None = None,
) -> str:
    """Upload a checkpoint in one commit, and give that commit's address.

    With `store_terms`, the aspects and opinions of the training labels go too. The rest is as in transformers.
    """
    if store_terms and not made_from_weights(folder, TERMS_FILE):
        raise AspectraError(f"This model has no {TERMS_FILE} of its own to push.")
    names = ["config.json", WEIGHTS_FILE, *[ONNX_FILE] * made_from_weights(folder, ONNX_FILE)]
    files: dict[str, Path | bytes] = {name: folder / name for name in [*names, *[TERMS_FILE] * store_terms]}
    tokenizer = tokenizer or AutoTokenizer.from_pretrained(folder)
    check_vocabulary(len(tokenizer), AutoConfig.from_pretrained(folder).backbone_config.vocab_size, "the model")
    files |= _tokenizer_files(tokenizer)
    repo_id = create_repo(repo_id, private, token)
    files[CARD_FILE] = _card(folder, repo_id, tags)
    api = HfApi(token=token)
    with _hub_errors(repo_id):
        if revision and not revision.startswith("refs/pr") and not create_pr:
            api.create_branch(repo_id, branch=revision, exist_ok=True)
        # An earlier model's graph or terms must not stay beside these weights.
        stale = {ONNX_FILE, TERMS_FILE}.intersection(api.list_repo_files(repo_id, revision=revision)) - files.keys()
        operations: list[Any] = [
            *(CommitOperationAdd(*file) for file in files.items()),
            *map(CommitOperationDelete, stale),
        ]
        return api.create_commit(
            repo_id,
            operations,
            commit_message=commit_message or "Upload the model",
            commit_description=commit_description,
            revision=revision,
            create_pr=create_pr,
        )


def create_repo(repo_id: str, private: bool | None, token: str | bool | None) -> str:
    """The full id of the repository, which may exist already."""
    with _hub_errors(repo_id):
        return HfApi(token=token).create_repo(repo_id, private=private, exist_ok=True).repo_id


@contextmanager
def _hub_errors(repo_id: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The client's errors and its HTTP library's share no narrower base.
        cause = " ".join(str(error).split())
        raise AspectraError(f"Could not push to {repo_id}. Check the name and `hf auth login`: {cause}") from error


def _unchanged_source(model: AspectraModel) -> Path | None:
    if not (model.source_folder and (model.source_folder / WEIGHTS_FILE).is_file()):
        return None
    saved = type(model).from_pretrained(model.source_folder)
    same_settings = all(getattr(saved.config, name) == value for name, value in settings_of(model.config).items())
    return model.source_folder if same_settings and saved.state_digest() == model.state_digest() else None


def _tokenizer_files(tokenizer: PreTrainedTokenizerBase) -> dict[str, bytes]:
    """Without the paths that some tokenizers remember of where they were read from."""
    with TemporaryDirectory(prefix="aspectra-") as temporary:
        tokenizer.save_pretrained(temporary)
        vocabulary = Path(temporary, "tokenizer.json").read_bytes()
        config = json.loads(Path(temporary, "tokenizer_config.json").read_bytes())
    config = {key: value for key, value in config.items() if not key.endswith(("_file", "_path", "_dir"))}
    return {"tokenizer.json": vocabulary, "tokenizer_config.json": json.dumps(config, indent=2).encode()}


def _card(folder: Path, repo_id: str, tags: Sequence[str] | None) -> bytes:
    own = is_model_card(folder / CARD_FILE)
    text = (folder / CARD_FILE).read_text(encoding="utf-8") if own else model_card(AutoConfig.from_pretrained(folder))
    card = ModelCard(text.replace("FOLDER_OR_HUB_ID", repo_id))
    card.data["tags"] = list(dict.fromkeys([*(card.data.get("tags") or ()), *(tags or ())]))
    return str(card).encode()
