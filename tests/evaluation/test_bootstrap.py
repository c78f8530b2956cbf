import re

import pytest

from aspectra.evaluation.bootstrap import describe_score
from aspectra.evaluation.matching import Counts

RIGHT, HALF = Counts(2, 2, 2), Counts(1, 2, 2)


def test_a_few_texts_that_are_all_right_promise_little():
    low, high = re.fullmatch(r"1.0000, 95% interval (\S+) to (\S+) from 6 texts.", describe_score([RIGHT] * 6)).groups()
    assert float(low) < 0.8 < float(high)


@pytest.mark.parametrize(
    ("after", "before", "verdict"),
    [
        ([RIGHT, HALF] * 3, [HALF] * 6, "cannot tell"),
        ([RIGHT, HALF] * 30, [HALF] * 60, "better than before"),
        ([HALF] * 60, [RIGHT, HALF] * 30, "worse than before"),
    ],
)
def test_a_change_is_called_only_if_the_texts_show_it(after, before, verdict):
    assert verdict in describe_score(after, before)
