import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from aspectra.inference.checkpoint import Checkpoint
from aspectra.text.plain import PlainText
from aspectra.text.sentences import split_sentences
from aspectra.text.windows import WindowEncoder, count_tokens
from aspectra.text.words import content_key

TOKENIZER = Checkpoint("default").tokenizer()
ENCODER = WindowEncoder(TOKENIZER, 128)
NOISE = st.sampled_from(
    ["<br />", "&amp;", "&#39;", "\r\n", "\n\n", "  ", " ", ". ", "n't", "\ud83d", "\u00ad", "good"]
)
MESSY_TEXT = st.lists(st.text(max_size=8) | NOISE, max_size=30).map("".join)


def seen(text):
    return [window.words for window in ENCODER.windows(text)]


def words(text):
    return [text[start:end] for window in ENCODER.windows(text) for start, end in window.spans]


@pytest.mark.parametrize(
    ("typed", "other"),
    [
        ("The pasta, sadly, wasn't fresh.", "The pasta , sadly , was n't fresh ."),
        ("I can't say it's \"good\" (really).", "I ca n't say it 's `` good '' ( really ) ."),
        ("I don’t like it", "I don 't like it"),
        ("You cannot go wrong", "You can not go wrong"),
        ("It wasn't café food & drink", "It wasn&#39;t caf&eacute; food &amp;amp; drink"),
        ("A wonderful bed", 'A <b>won\u00adderful</b>&nbsp;<a href="/x">bed</a>'),
        ("Nice room\n\nAwful bed", "<p>Nice room</p><p>Awful bed</p>"),
        ("The room was spotless.", "The room was\r\nspotless."),
        ("The room was spotless.", "The room was<br />\r\nspotless."),
        ("The room was spotless.", "The room was\r\r\nspotless."),
        ("Good fit\n\nBad zip", 'Good <a href="x" nofollow>fit</a>&lt;br /&gt;&lt;br /&gt;Bad zip'),
        ("Good food", "Ｇｏｏｄ\u3000ｆｏｏｄ"),
    ],
)
def test_other_spellings_reach_the_model_as_the_same_tokens(typed, other):
    assert seen(typed) == seen(other) != []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The price/quality ratio", ["The", "price", "/", "quality", "ratio"]),
        ("但是电池", ["但", "是", "电", "池"]),
        ("The cafe\u0301’s tea isn't hot", ["The", "cafe\u0301", "’s", "tea", "isn't", "hot"]),
        ("cost <b and size> 3", ["cost", "<", "b", "and", "size", ">", "3"]),
        ("salt&amp;pepper; ok", ["salt", "&amp;", "pepper", ";", "ok"]),
        ("R&D; ok", ["R", "&", "D", ";", "ok"]),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" Nice room.\tAwful bed. ", ["Nice room.", "Awful bed."]),
        ("Nice\nroom\r\n\r\nAwful bed", ["Nice\nroom", "Awful bed"]),
        ("Good fit<br><br>Cheap &amp; thin", ["Good fit", "Cheap &amp; thin"]),
        ('"Nice room. Awful bed. Never again"', ['"Nice room.', "Awful bed.", 'Never again"']),
        ("Nice room :( Bad bed. Pool ok :)", ["Nice room :( Bad bed.", "Pool ok :)"]),
        ("Good [really. Bad bed. Rude] staff.", ["Good [really.", "Bad bed.", "Rude] staff."]),
        ("The pizza (wow!) was great. Bad bed.", ["The pizza (wow!) was great.", "Bad bed."]),
        ("Dr. Pepper costs 3.50 here.", ["Dr. Pepper costs 3.50 here."]),
    ],
)
def test_sentences(text, expected):
    assert [text[start:end] for start, end in split_sentences(text)] == expected


def test_model_tokens_in_a_text_are_ordinary_text():
    [window] = ENCODER.windows("[SEP] [CLS] [MASK] [PAD] fine")
    special = TOKENIZER.get_added_tokens_decoder().keys()
    assert not special & {token for word in window.words for token in word}


@given(MESSY_TEXT)
def test_every_letter_and_digit_of_the_plain_text_is_in_a_sentence(text):
    sentences = [PlainText(text[start:end]).text for start, end in split_sentences(text)]
    assert content_key(" ".join(sentences)) == content_key(PlainText(text).text)


@given(MESSY_TEXT, st.integers(6, 40))
def test_windows_fit_and_their_words_are_in_order_inside_the_text(text, max_tokens):
    for window in WindowEncoder(TOKENIZER, max_tokens).windows(text):
        assert 0 < count_tokens(window.words) <= max_tokens - 2
        assert list(window.spans) == sorted(window.spans)
        assert all(0 <= start < end <= len(text) and text[start:end].strip() for start, end in window.spans)


@given(st.integers(1, 400))
def test_each_near_pair_of_words_has_one_window_that_answers_for_it_and_holds_both(length):
    windows = list(WindowEncoder(TOKENIZER, 34).windows("tea " * length))
    for first in range(length):
        start, end = 4 * first, 4 * min(first + 12, length) - 1
        [owner] = [window for window in windows if window.core[0] <= (start + end) / 2 < window.core[1]]
        assert owner.locate(start, end) is not None


def test_an_endless_word_is_read_whole_by_a_byte_level_tokenizer():
    vocabulary = {token: i for i, token in enumerate(["<s>", "</s>", *pre_tokenizers.ByteLevel.alphabet()])}
    tokenizer = Tokenizer(models.BPE(vocabulary, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0))
    tokenizer.enable_truncation(8)
    encoder = WindowEncoder(tokenizer, 32)
    windows = list(encoder.windows("a" * 500 + "z end"))
    assert all(count_tokens(window.words) <= 30 for window in windows)
    assert vocabulary["z"] in encoder.pack([windows[-1].words])["input_ids"]
    assert tokenizer.truncation is not None, "the caller's tokenizer is left as it was"


def test_a_contraction_is_stood_for_by_its_not():
    short, long = (ENCODER.pack(seen(text)) for text in ("It isn't good", "It is not good"))
    assert short["input_ids"].tolist() == long["input_ids"].tolist()
    assert (short["word_tokens"].tolist(), long["word_tokens"].tolist()) == ([[1, 3, 4]], [[1, 2, 3, 4]])


def test_later_changes_to_the_callers_tokenizer_change_nothing():
    tokenizer = Checkpoint("default").tokenizer()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    encoder = WindowEncoder(tokenizer, 128)
    tokenizer.enable_padding(length=16)
    assert [window.words for window in encoder.windows("Good tea.")] == seen("Good tea.")


def test_pack():
    packed = ENCODER.pack([((7, 8), (9,)), ((5,),)])
    assert packed["input_ids"].tolist() == [[101, 7, 8, 9, 102], [101, 5, 102, 0, 0]]
    assert packed["attention_mask"].tolist() == [[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]]
    assert packed["word_tokens"].tolist() == [[1, 3], [1, -1]]
