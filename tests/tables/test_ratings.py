import pytest

from aspectra.errors import AspectraError
from aspectra.tables import RatingColumn, open_reviews


@pytest.mark.parametrize(
    ("cells", "values", "scale"),
    [
        ([1, "4", "4.0", "4,5", " 5 "], [1, 4, 4, 4.5, 5], (1, 5, "stars")),
        (
            ["4 out of 5", "4.0 out of 5 stars", "Rated 2 out of 5 stars", "3/5", "8/10"],
            [4, 4, 2, 3, 4],
            (1, 5, "stars"),
        ),
        (["1 star", "4 Stars", "FIVE", "two stars", "3 of 5 bubbles"], [1, 4, 5, 2, 3], (1, 5, "stars")),
        (["★★★★☆", "⭐️⭐️", "***", "★★½", "4★"], [4, 2, 3, 2.5, 4], (1, 5, "stars")),
        (["5 - Very satisfied", "Poor (2)", "1 (worst)"], [5, 2, 1], (1, 5, "stars")),
        (["Very dissatisfied", "Neutral", "Satisfied"], [1, 3, 4], (1, 5, "stars")),
        (["Excellent", "Good", "Poor"], [5, 4, 2], (1, 5, "stars")),
        ([0, "7.5", "10 - Extremely likely", "Scored 8.0", 99], [0, 7.5, 10, 8, None], (0, 10, "points")),
        (["2/10", "3/10"], [2, 3], (0, 10, "points")),
        (["80%", "20%"], [80, 20], (0, 100, "points")),
        ([True, False, "TRUE"], [1, 0, 1], (0, 1, "thumbs")),
        (["👍🏽", "👎", "thumbs_up", "Not Recommended", "yes"], [1, 0, 1, 0, 1], (0, 1, "thumbs")),
        (["Good", "Bad", "Offered", "Unoffered", "bad_with_comment"], [1, 0, None, None, 0], (0, 1, "thumbs")),
        ([1, 1], [1, 1], (1, 5, "stars")),
        ([1, 5, "4.5E+00", 10.5], [1, 5, 4.5, None], (1, 5, "stars")),
        ([1, 0], [1, 0], (0, 1, "thumbs")),
        ([1, -1], [1, -1], (-1, 1, "thumbs")),
        ([1, 4, -1], [1, 4, None], (1, 5, "stars")),
        ([0, 3, 5], [None, 3, 5], (1, 5, "stars")),
        ([0, 2.5, 5], [0, 2.5, 5], (0, 5, "stars")),
        ([0, 1, 4], [0, 1, 4], (0, 5, "stars")),
        ([-2, -1, 0, "+1", 2], [-2, -1, 0, 1, 2], (-2, 2, "points")),
        (["Not at all satisfied", "Not satisfied", "Neutral", "Very satisfied"], [1, 2, 3, 5], (1, 5, "stars")),
        (["Not at all likely", "Not so likely", "Somewhat likely"], [1, 2, 4], (1, 5, "stars")),
        (["Satisfied", "Not satisfied"], [1, 0], (0, 1, "thumbs")),
    ],
)
def test_ratings_are_read_on_the_scale_of_their_column(cells, values, scale):
    column = RatingColumn.of("rating", cells)
    assert list(map(column.read, cells)) == values
    assert (column.low, column.high, column.unit) == scale


@pytest.mark.parametrize(
    ("first", "second", "is_refused"),
    [(["5"] * 30, ["7"] * 30, True), (["5/5"] * 30, ["7/10"] * 30, False), (["5"] * 3, ["7"] * 30, False)],
    ids=["two scales", "stated scales", "too few to tell"],
)
def test_files_must_share_a_scale(tmp_path, first, second, is_refused):
    for name, cells in ("a.csv", first), ("b.csv", second):
        (tmp_path / name).write_text("text,rating\n" + "".join(f"It was fine.,{cell}\n" for cell in cells))
    reviews = open_reviews([str(tmp_path)])
    if is_refused:
        with pytest.raises(AspectraError, match=r"a\.csv the ratings of 'rating' go up to 5"):
            reviews.ratings("rating")
    else:
        assert reviews.ratings("rating").unreadable == 0


def test_what_is_no_rating_is_counted():
    column = RatingColumn.of("rating", [None, "", "N/A", float("nan"), "Like", "7 out of 5", 44, *[4] * 300])
    assert (column.blank, column.unreadable, column.first_unreadable) == (4, 3, "Like")
    assert (column.rated, column.high) == (300, 5)


@pytest.mark.parametrize("cells", [["The soup was cold", "Good", "North"], ["2024-07-31"], [1001, 1002]])
def test_a_column_of_something_else_is_refused(cells):
    with pytest.raises(AspectraError, match=f"'x' has no ratings.*'{cells[0]}'"):
        RatingColumn.of("x", cells)
