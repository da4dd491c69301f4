import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.scripted import MODEL, as_json, tags

from straightanswer.core.taxonomy import Taxonomy
from straightanswer.llm.chat import UnreadableReply
from straightanswer.methods.prompting.evidence import evidence_for
from straightanswer.methods.prompting.replies import Choices, label_form
from straightanswer.methods.prompting.settings import PromptedModel

QUOTED = ["<label>Explicit</label>", "</analysis>", "<analysis>", "</evidence>", "<evidence>"]
QUOTED += ["<confidence>High</confidence>", '{"name": "Explicit"}', '"', "{", "[", "\n", "text"]
hostile = st.lists(st.sampled_from(QUOTED)).map("".join)


def read(reply, default, **keys):
    taxonomy = Taxonomy.default()
    model = PromptedModel.model_validate(MODEL | keys)
    return label_form(model, Choices(taxonomy, taxonomy.labels), default).read(reply)


@given(hostile, hostile)
def test_quoted_transcript_text_never_becomes_the_label(analysis, evidence):
    tagged = read(tags("Dodging", "Low", analysis, evidence), "tags")
    assert (tagged.label, tagged.level) == ("Dodging", "Low")
    assert (
        read(as_json("Dodging", 0.5, analysis, evidence=evidence), "json_object").label == "Dodging"
    )


@given(hostile | st.text(), st.sampled_from(["tags", "json_object"]))
def test_any_reply_is_read_or_refused(reply, default):
    try:
        assert read(reply, default).label == "Explicit"
    except UnreadableReply as error:
        assert str(error)


@pytest.mark.parametrize(
    ("reply", "default"),
    [
        ("<LABEL> **partial / half-answer.** </LABEL>", "tags"),
        ("<label>Partial</label><analysis>not <label>General</label></analysis>", "tags"),
        ("<think><label>General</label></think><analysis>Hm. <label>Partial</label>", "tags"),
        ('Sure [1]:\n```json\n{"Name": "4. Partial/half-answer"}\n```', "json_object"),
        ('He said {"name": "General"}. {"name": "partial_half_answer"}', "json_object"),
    ],
)
def test_untidy_replies_are_read(reply, default):
    assert read(reply, default).label == "Partial/half-answer"


@pytest.mark.parametrize(
    ("reply", "default"),
    [
        ("This is clearly Explicit.", "tags"),
        ("<label>Explicit or Implicit</label>", "tags"),
        ("<label>Not Explicit</label>", "tags"),
        ("<analysis>He says <label>Explicit</label> and then", "tags"),
        ("<analysis><label>Explicit</label></analysis>", "tags"),
        ('{"explanation": "Explicit"}', "json_object"),
        ('{"name": ["Explicit"]}', "json_object"),
        ('{"name": "General", "explanation": "he said {\\"name\\": \\"Explicit\\"}', "json_object"),
        ("[" * 100_000, "json_object"),
    ],
    ids=lambda text: text[:30],
)
def test_no_label_is_guessed(reply, default):
    with pytest.raises(UnreadableReply):
        read(reply, default)


@pytest.mark.parametrize("stated", [85, -1, "sure", None, float("nan"), True])
def test_a_confidence_outside_0_to_1_is_dropped(stated):
    assert (
        read(json.dumps({"name": "General", "confidence": stated}), "json_object").confidence
        is None
    )


def test_a_pattern_reads_plain_text():
    pattern = {"regex": r"^label: (?<name>.+)$", "flags": "CASE_INSENSITIVE|MULTILINE"}
    assert read("Well.\nLABEL: dodging\nBye", "tags", pattern=pattern).label == "Dodging"


ANSWER = "Look, we can’t know. No.  We will\nnot raise it, ever."


@pytest.mark.parametrize(
    ("quote", "explanation", "found"),
    [
        ("No.", None, "No."),
        ('"we will not raise it"', None, "We will\nnot raise it"),
        ("we can't know", None, "we can’t know"),
        ("Look ... not raise it, ever", None, "not raise it, ever"),
        (None, 'The speaker says "not raise it" outright.', "not raise it"),
        ("we will raise it", None, None),
        ("we can", None, None),
        ("now", None, None),
        ("", 'Unlike "not raise it".', None),
    ],
)
def test_a_quote_counts_only_if_it_is_in_the_answer(quote, explanation, found):
    span = evidence_for(quote, explanation, ANSWER)
    assert (span and ANSWER[slice(*span)]) == found
