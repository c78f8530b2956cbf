import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra.text.language import language_name, other_language


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Die Lieferung kam drei Tage zu spät.", "German"),
        ("Das Bier war warm", "German"),
        ("Le service était excellent", "French"),
        ("La aplicación se cierra cada vez que intento pagar.", "Spanish"),
        ("Lo staff è stato molto scortese con noi.", "Italian"),
        ("Het bed was hard en de douche deed het niet.", "Dutch"),
        ("<p>N&atilde;o consigo entrar na minha conta</p> https://example.com/the/best/of/the/year", "Portuguese"),
        ("Приложение постоянно вылетает", "Russian"),
        ("房间很小，而且早餐也不好吃，服务员的态度很差 very bad", "Chinese"),
    ],
)
def test_other_languages_are_named(text, name):
    assert language_name(other_language(text, ["en"])) == name


@pytest.mark.parametrize(
    "text",
    [
        "Meh",
        "Laggy",
        "Terrible service",
        "Superb tiramisu",
        "Gnocchi was al dente",
        "Buggy app",
        "5/5 👍",
        "",
        "\ud83d",
    ],
)
def test_short_english_and_wordless_texts_are_read(text):
    assert other_language(text, ["en"]) is None


@pytest.mark.parametrize("text", ["The pizza was burnt.", "Rude staff", "Too expensive!", "Nice room, dirty pool"])
def test_plain_english_does_not_load_the_identifier(monkeypatch, text):
    monkeypatch.setattr("aspectra.text.language._identifier", pytest.fail)
    assert other_language(text, ["en-US"]) is None


def test_the_models_languages_decide():
    polish, english = "Pokój był brudny, a obsługa bardzo niemiła.", "The room was dirty and the staff were rude."
    assert [other_language(text, ["pl"]) for text in (polish, english)] == [None, "en"]
    for languages in ([], ["en", "pl"], ["tlh"]):
        assert [other_language(text, languages) for text in (polish, english)] == [None, None]


@given(st.text())
def test_any_text_gets_a_named_language_or_none(text):
    code = other_language(text, ["en"])
    assert code is None or language_name(code) not in (code, "English")
