import pytest

from aspectra import AspectraError
from aspectra.training.push_target import push_target


@pytest.mark.parametrize(
    ("first", "repo_id", "message", "hub_model_id", "expected"),
    [
        (None, None, None, "user/run", ("user/run", None)),
        ("final", None, None, "user/run", ("user/run", "final")),
        ("Epoch 3/10", None, None, "user/run", ("user/run", "Epoch 3/10")),
        ("user/run", None, None, "user/run", ("user/run", None)),
        ("user/name", None, None, None, ("user/name", None)),
        ("user/name", None, "final", "user/run", ("user/name", "final")),
        ("fix/typo", "name", None, "user/run", ("name", "fix/typo")),
    ],
)
def test_both_habits_reach_the_place_that_was_meant(first, repo_id, message, hub_model_id, expected):
    assert push_target(first, repo_id, message, hub_model_id) == expected


@pytest.mark.parametrize(
    "call",
    [
        (None, None, None, None),
        ("final", None, None, None),
        ("fix/typo", None, None, "user/run"),
        ("name", None, "final", "user/run"),
    ],
)
def test_what_is_ambiguous_is_refused(call):
    with pytest.raises(AspectraError, match="repo_id="):
        push_target(*call)
