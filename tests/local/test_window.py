import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from straightanswer.local import layout
from straightanswer.local.ranker import Asked, Ranker
from straightanswer.local.text import LONGEST_SENTENCE, Splitter
from straightanswer.local.window import SMALLEST_WINDOW, Reader

PIECES = ["no", "Ferry", " ", " ", ". ", "? ", "\n", ",", "—", "[SEP]", "é", "\ud800", "word " * 70]
texts = st.one_of(st.text(max_size=80), st.lists(st.sampled_from(PIECES), max_size=40).map("".join))


@pytest.fixture(scope="module")
def reader():
    split = Splitter(Tokenizer.from_file(str(layout.BUNDLED / layout.TOKENIZER)))
    return Reader(split, Ranker.load(layout.BUNDLED / layout.RANKER), SMALLEST_WINDOW)


@given(text=texts)
def test_every_sentence_has_some_tokens_and_a_span_in_the_text(reader, text):
    split = reader.split(text)
    assert split.bounds[-1] == len(split.tokens)
    assert all(1 <= length <= LONGEST_SENTENCE for length in split.lengths)
    assert len(split.spans) == len(split.cues) == len(split.lengths)
    assert all(0 <= start < end <= len(text) for start, end in split.spans) or not text


@given(sub_question=texts, question=texts, answer=texts)
def test_a_window_fits_and_holds_part_of_the_answer(reader, sub_question, question, answer):
    window = reader.read(sub_question, question, answer)
    assert len(window.tokens) == len(window.slots) == len(window.features) <= reader.size
    assert set(window.slots) == set(range(len(window.spans) + 1))
    assert window.spans == sorted(window.spans) != []
    assert np.isfinite(window.features).all() and np.isfinite(window.summary).all()
    assert (window.tokens == reader.split.separator).sum() == 2


def test_case_commas_and_quotes_do_not_reach_the_encoder(reader):
    first, second = (
        reader.split("Well, we’re “open” — today."),
        reader.split("well we're open today."),
    )
    assert first.tokens.tolist() == second.tokens.tolist()


def test_a_reworded_sub_question_is_placed_in_its_turn(reader):
    turn = "Who runs the port? And will fares on the ferry rise? Lastly, is the pier safe?"
    texts = reader.split("Asking whether ferry fares rise."), reader.split(turn)
    asked = Asked.locate(*texts, reader.ranker.lexicon)
    assert (asked.questions_before, asked.questions_after) == (1, 1)


def test_a_short_sub_question_brings_the_words_before_it(reader):
    window = reader.read("Why not?", "You never signed the lease. Why not?", "It was too dear.")
    assert "signed the lease . why not ?" in reader.split.tokenizer.decode(window.tokens.tolist())
