import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.scripted import MODEL, Script

from straightanswer.core.errors import InputError
from straightanswer.core.settings import parse_settings
from straightanswer.methods.prompting.blocks import fenced
from straightanswer.methods.prompting.settings import PromptedModel
from straightanswer.methods.prompting.template import Template
from straightanswer.methods.single import SingleSettings
from straightanswer.methods.staged import StagedSettings

tricky = st.lists(
    st.sampled_from(["{question}", "{answer}", "{{", "}", '"""', "\n\n", "\\1", "%s", "word"])
).map("".join)


@given(tricky, tricky)
def test_values_are_never_read_as_template(question, answer):
    parts = Template("Rules.\n\n[{question}] [{answer}]").render(
        {"question": question, "answer": answer}
    )
    assert parts == ("Rules.", f"[{question}] [{answer}]")


@given(tricky)
def test_text_cannot_close_its_own_fence(text):
    fence = fenced(text).split("\n")[0]
    assert fence not in text
    assert fenced(text) == f"{fence}\n{text}\n{fence}"


def test_json_and_doubled_braces_are_literal():
    template = Template('{"name": {"a": 1}} {} {{label}} {subQuestion} {subQuestion}')
    assert template.placeholders == ("subQuestion",)
    assert template.render({"sub_question": "Q"}) == ("", '{"name": {"a": 1}} {} {label} Q Q')


def test_static_text_goes_first_and_empty_blocks_leave_no_gap():
    template = Template("Rules.\n\n{guide}\n\n{taxonomy}\n\nItem:\n{answer}\n\nEnd {taxonomy}")
    parts = template.render({"answer": "A"}, {"guide": "", "taxonomy": "x\n\ny"})
    assert parts == ("Rules.\n\nx\n\ny", "Item:\nA\n\nEnd x\n\ny")


@pytest.mark.parametrize(
    ("prompt", "message"),
    [
        ("{context} {evasionLabel}", "gold label"),
        ("{context} {clarity_label}", "gold label"),
        ("{context} {annotator2}", "gold label"),
        ("{context} {gpt3_5Prediction}", "unknown placeholder"),
        ("{context} {questoin}", "Did you mean 'question'"),
        ("Judge {question}", "{context} is missing"),
    ],
)
def test_a_bad_prompt_is_refused_before_any_call(prompt, message):
    settings = SingleSettings.model_validate({"model": MODEL | {"prompt": prompt}})
    with pytest.raises(InputError, match=message):
        settings.build(Script().context())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.txt", "Café\r\n{context}".encode("utf-8-sig")),
        ("p.TXT", "Café\n{context}".encode("utf-16")),
        ("p.yaml", "prompt: |-\n  Café\n  {context}".encode()),
    ],
)
def test_prompt_files_resolve_from_the_config_and_are_kept_as_text(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    model = parse_settings(PromptedModel, MODEL | {"prompt": name}, "run.yaml", tmp_path)
    assert model.prompt == "Café\n{context}"
    assert PromptedModel.model_validate(model.model_dump()) == model


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"prompt": "gone.txt"}, "run.yaml: prompt: .*gone.txt"),
        ({"response-format": "text"}, "needs a 'pattern'"),
        ({"pattern": {"regex": "("}}, "not a valid regular expression"),
        ({"pattern": {"regex": "a", "flags": "MULTILNE"}}, "Did you mean 'MULTILINE'"),
        ({"rag": {"embedding-index": "qa_questoin"}}, "Did you mean 'qa_question'"),
    ],
)
def test_bad_model_keys_name_the_cause(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        parse_settings(PromptedModel, MODEL | keys, "run.yaml", tmp_path)


def test_each_prompt_can_be_read_and_replaced():
    single = SingleSettings.model_validate({"model": MODEL})
    assert single.with_prompt("New {context}").prompt_text() == "New {context}"
    staged = StagedSettings.model_validate({"model": MODEL})
    patched = staged.with_prompt("New {context}", "review")
    changed = [s for s in staged.stages if patched.prompt_text(s) != staged.prompt_text(s)]
    assert changed == ["review"]
    with pytest.raises(InputError, match="gate, review, subdivide"):
        staged.prompt_text()
