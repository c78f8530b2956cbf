import pytest

from aspectra.errors import AspectraError
from aspectra.reporting import read_synonyms, summarize
from aspectra.reporting.terms import aspect_key


@pytest.mark.parametrize(
    "pair",
    [
        "Pizza/PIZZAS",
        "battery/batteries",
        "dish/dishes",
        "knife/knives",
        "lens/lenses",
        "child/children",
        "bus/buses",
        "momo/momos",
        "quiche/quiches",
        "check-in/check\xa0in",
        "ｗｉｆｉ/WiFi",
        "kid’s\tmenu/kid's\nmenus",
    ],
)
def test_spellings_of_one_aspect_share_a_key(pair):
    one, other = pair.split("/")
    assert aspect_key(one) == aspect_key(other)


@pytest.mark.parametrize(
    "pair",
    [
        "glasses/glass",
        "news/new",
        "setting/set",
        "heating/heat",
        "seating/seat",
        "goods/good",
        "ios/io",
        "bass/bas",
        "-/--",
    ],
)
def test_different_things_stay_apart(pair):
    one, other = pair.split("/")
    assert aspect_key(one) != aspect_key(other)


def test_an_aspect_is_named_by_its_commonest_real_spelling(says):
    (aspect,) = summarize(map(says, ["Fries", "fry", "fries", "FRIES", "fries"])).aspects
    assert (aspect.name, aspect.spellings, aspect.reviews) == ("fries", ["fries", "fry"], 5)


def test_synonyms_take_the_users_name_in_any_case_and_number(says, tmp_path):
    path = tmp_path / "synonyms.txt"
    path.write_text("\ufeff# People\n\nOur staff: waiter , server,\r\nOur staff: host\n", encoding="utf-8")
    summary = summarize(map(says, ["Waiters", "server", "hosts", "our staff", "food"]), synonyms=read_synonyms(path))
    assert [(aspect.name, aspect.reviews) for aspect in summary.aspects] == [("Our staff", 4), ("food", 1)]


def test_a_lone_synonym_is_not_read_letter_by_letter(says):
    assert summarize([says("waiter")], synonyms={"staff": "waiter"}).aspects[0].name == "staff"


def test_a_synonym_under_two_names_is_refused():
    with pytest.raises(AspectraError, match="'waiters' is under both 'staff' and 'service'"):
        summarize([], synonyms={"staff": ["waiter"], "service": ["waiters"]})


@pytest.mark.parametrize(
    ("content", "message"), [(b"a: b\nstaff, waiter", "line 2.*'staff, waiter'"), (b"caf\xe9: bar", "not UTF-8")]
)
def test_a_bad_synonym_file_is_explained(tmp_path, content, message):
    (tmp_path / "synonyms.txt").write_bytes(content)
    with pytest.raises(AspectraError, match=message):
        read_synonyms(tmp_path / "synonyms.txt")
