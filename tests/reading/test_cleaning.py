import pytest
from hypothesis import given
from hypothesis import strategies as st

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.reading.cleaning import clean


def cleaned(answer, *steps):
    return clean(Exchange.of("Why?", answer, respondent="Ana T. May"), steps)


@pytest.mark.parametrize(
    ("step", "before", "after"),
    [
        ("spelling", "Zorvath saw the infrastrcture.", "Zorvath saw the infrastructure."),
        ("spacing", "We raised thebudget twice.", "We raised the budget twice."),
        ("names", "Mr. President, we may ask Ana May, sir.", "we may ask."),
        ("fillers", "Um, I think the copyright is ours, you know.", "the copyright is ours."),
        ("punctuation", ", No!!  McCain left [laughter].", "No! McCain left."),
        ("punctuation", "We left.Then came homeIt rained.", "We left. Then came home. It rained."),
        ("fillers", "Right.", "Right."),
    ],
)
def test_each_step(step, before, after):
    if step in ("spelling", "spacing"):
        pytest.importorskip("wordfreq")
    assert cleaned(before, step).exchange.answer == after


def test_no_step_changes_nothing_and_an_unknown_one_is_refused():
    assert cleaned("Um,,  sir.").exchange.answer == "Um,,  sir."
    with pytest.raises(InputError, match="Did you mean 'fillers'"):
        cleaned("No.", "filler")


noise = st.lists(st.sampled_from(["um,", "sir", "well", "[x]", "!!", " ", "so.And", "bridge"]))


@given(noise, noise, noise)
def test_evidence_maps_back_to_the_original_words(before, between, after):
    answer = " ".join([*before, "FIRST", *between, "LAST", *after])
    result = cleaned(answer, "punctuation", "names", "fillers")
    text = result.exchange.answer
    span = result.original_span((text.index("FIRST"), text.index("LAST") + 4))
    assert span == (answer.index("FIRST"), answer.index("LAST") + 4)
