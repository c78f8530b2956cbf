import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aspectra.errors import AspectraError
from aspectra.tables import open_reviews

REVIEWS = [
    "Great food, but the café is loud.",
    'The waiter said "no"; rude.',
    "NA",
    "",
    "Nice room.\nAwful bed.",
    "null",
]
PROSE = ["Great food, but slow", "Nice", "Bad bed, bad pillow, bad light", "The staff, sadly, was rude"]


def table(separator=",", reviews=REVIEWS, **options):
    file = io.StringIO()
    rows = [(f"{number:03}", review, 5) for number, review in enumerate(reviews)]
    csv.writer(file, delimiter=separator, **options).writerows([("id", "review", "stars"), *rows])
    return file.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
def test_usual_separators_and_encodings(write, texts, separator, encoding):
    assert texts(write("a.csv", table(separator), encoding)) == REVIEWS


@pytest.mark.parametrize("review", ["It’s good", "Only £5", "A naïve menu", "Jalapeño", "“Great” – 5€", "½ cup"])
def test_one_windows_character_in_a_short_file(write, texts, review):
    assert texts(write("a.csv", f"review\n{review}\n", "cp1252")) == [review]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_first_accent_far_into_the_file(write, texts, encoding):
    reviews = ["The food was fine and so was the wine."] * 8000 + ["It’s a nice café."]
    assert texts(write("a.csv", table(reviews=reviews), encoding)) == reviews


@pytest.mark.parametrize(
    ("review", "encoding"),
    [("Очень вкусная еда, но обслуживание плохое", "cp1251"), ("屏幕很清楚但是电池不耐用", "gb18030")],
)
def test_other_code_pages_are_read_and_named(write, texts, review, encoding):
    path = write("a.csv", table(reviews=[review]), encoding)
    assert texts(path) == [review]
    assert "encoding" in open_reviews([path]).files[0].description


def test_given_encoding(write, texts):
    path = write("a.csv", "review\nJedzenie było świetne\n", "cp1250")
    assert texts(path, encoding="cp1250") == ["Jedzenie było świetne"]
    with pytest.raises(AspectraError, match=r"is not utf-8.*`encoding=`"):
        texts(path, encoding="utf-8")
    with pytest.raises(AspectraError, match="not an encoding"):
        texts(path, encoding="klingon")


@pytest.mark.parametrize(
    "top",
    ["Reviews\n\n", "Reviews, March\n", "Source,shop\nExported,2024-01-05\n\n", "sep=,\n", ",,\n\n", "Order,Reply,\n"],
)
def test_rows_above_the_header(write, texts, top):
    assert texts(write("a.csv", top + table())) == REVIEWS


def test_title_above_unfamiliar_names(write, texts):
    body = "Wer;Meinung\nab;Das Essen war gut\ncd;Das Bett war hart\n"
    expected = ["Das Essen war gut", "Das Bett war hart"]
    assert texts(write("a.csv", f"Umfrage\n\n{body}")) == expected
    path = write("b.csv", f"Umfrage\n{body}")
    with pytest.raises(AspectraError, match="header_row="):
        texts(path)
    assert texts(path, header_row=2) == texts(path, "Meinung") == expected


@pytest.mark.parametrize("header", ["", "review\n", "opinion\n", "How was your stay?\n", "Export\n\nComments\n"])
def test_one_column_with_bare_commas(write, texts, header):
    assert texts(write("a.csv", header + "\n".join(PROSE))) == PROSE


def test_one_column_in_which_every_review_has_one_comma(write, texts):
    reviews = ["Great food, but slow", "Nice bed, bad light", "Good tea, cold soup"]
    assert texts(write("a.csv", "\n".join(reviews))) == reviews
    assert texts(write("b.csv", "review\nGood,cheap\nBad,slow\n")) == ["Good,cheap", "Bad,slow"]


def test_one_quoted_column(write, texts):
    path = write("a.csv", 'review\n"Good, cheap"\n\n"A 12"" pizza\nfor two"\n')
    assert texts(path) == ["Good, cheap", "", 'A 12" pizza\nfor two']


def test_no_header(write, texts):
    path = write("a.tsv", "The food was good\t1\nThe bed was bad\t0\n")
    assert texts(path) == texts(path, "column_1") == ["The food was good", "The bed was bad"]


def test_space_after_each_separator(write, texts):
    path = write("a.csv", 'Who, Opinion\nab, "Good food, bad wine"\ncd, A very nice room\n')
    assert texts(path) == ["Good food, bad wine", "A very nice room"]


@pytest.mark.parametrize(
    "reviews", [['"Great" food here', 'A 15" screen', "Fine"], ['"Great food here', "A big screen", "Fine"]]
)
def test_stray_quotes_in_tsv(write, texts, reviews):
    lines = [f"{number}\t{review}\n" for number, review in enumerate(reviews)]
    assert texts(write("a.tsv", "id\treview\n" + "".join(lines))) == reviews


def test_two_stray_quotes_do_not_swallow_the_rows_between(write, texts):
    path = write("a.tsv", 'id\treview\n1\t"Great food\n2\tThe screen is 15"\n')
    with pytest.raises(AspectraError, match=r"row 2.*quotes=False"):
        texts(path)
    assert texts(path, quotes=False) == ['"Great food', 'The screen is 15"']
    assert len(texts(path, quotes=True)) == 1


def test_file_cut_inside_a_quoted_cell(write, texts):
    with pytest.raises(AspectraError, match="row 3 of the file is not closed"):
        texts(write("a.csv", 'id,review\n1,"Good, cheap"\n2,"Bad, sl'))


def test_too_many_cells_are_refused(write, texts):
    with pytest.raises(AspectraError, match="row 3 of the file has 3 cells"):
        texts(write("a.csv", "id,review\n1,Good tea\n2,Bad bed, bad light\n3,Fine\n"))


def test_too_few_cells_are_empty_and_reported(write, texts, caplog):
    assert texts(write("a.csv", "id,review,stars\n1,Good tea,5\n2\n3,Bad bed\n")) == ["Good tea", "", "Bad bed"]
    assert len(caplog.messages) == 1
    assert "row 3" in caplog.text


def test_empty_rows_keep_their_place(write, texts):
    path = write("a.csv", "id,review\n1,Good tea\n\n,\n4,Bad bed\n5,\n,\n\n")
    assert texts(path) == ["Good tea", "", "", "Bad bed", ""]


def test_a_row_of_totals_is_no_review(write, texts, caplog):
    path = write("a.csv", "id,review,stars\n1,Good tea,5\nTotal,A total mess,1\nTotal,,6\n")
    assert texts(path) == ["Good tea", "A total mess"]
    assert "row 4 of the file is a total" in caplog.text


def test_big_cell(write, texts):
    reviews = ["Good, hot tea.\n" * 40_000, "Bad bed"]
    assert texts(write("a.csv", table(reviews=reviews))) == reviews


def test_plain_text_is_a_review_a_line(write, texts):
    lines = ['"Great" food, bad wine', "", "Good,cheap", "Odd \x0c\u2028 breaks", '"Quoted"']
    assert texts(write("a.txt", "\r\n".join([*lines, "", " ", ""]))) == lines


def test_excel_unicode_text_is_a_table(write, texts):
    assert texts(write("a.txt", table("\t"), "utf-16")) == REVIEWS


def test_given_separator(write, texts):
    assert texts(write("a.dat", table("^")), separator="^") == REVIEWS
    with pytest.raises(AspectraError, match="one character"):
        texts(write("a.csv", table()), separator="comma")


words = st.sampled_from(["good", "tea,", '"so"', '12"', "café;", "a|b", "\n", "it’s", "\\", "=1", "\x1b[0m", "😀"])


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(words, max_size=8).map(" ".join), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_whatever_csv_writes_is_read_back(write, texts, reviews, separator):
    assert texts(write("a.csv", table(separator, reviews), "utf-8-sig"), "review") == reviews
