"""Where `trainer.push_to_hub` uploads."""

import re

from aspectra.errors import AspectraError, parameter


def push_target(
    first: str | None, repo_id: str | None, message: str | None, hub_model_id: str | None
) -> tuple[str, str | None]:
    """The repository and the commit message, from the call's `first` argument, its keywords and the run's setting.

    In transformers, a trainer's first argument is the commit message, and a model's is the repository. Users have both
    habits, so only the form "owner/name" is read as a repository, and only where the run names no other.
    """
    is_name = first is not None and re.fullmatch(r"[\w.-]+/[\w.-]+", first)
    if first is not None and (repo_id is not None or not is_name):
        if message is not None:
            raise _ambiguous(f"{first!r} is given beside a commit message")
        message = first
    elif first is not None:
        if message is None and hub_model_id not in (None, first):
            raise _ambiguous(f"{first!r} may be a repository, or a commit message for {hub_model_id}")
        repo_id = first
    if not (target := repo_id or hub_model_id):
        raise AspectraError(
            f"Name the repository to push to, as {parameter('repo_id', 'user/name')} or in {parameter('hub_model_id')}."
        )
    return target, message


def _ambiguous(cause: str) -> AspectraError:
    keywords = f"{parameter('repo_id')} or {parameter('commit_message')}"
    return AspectraError(f"Nothing was pushed: {cause}. Say which you mean, with {keywords}.")
