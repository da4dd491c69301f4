"""`finetune` and `distil`, on a one-layer model that the tests make themselves."""

import json
import shutil

import pytest
from support.cli import exit_status
from support.coded_rows import LABELS, WORDS, coded_rows, read, truth, written
from support.mock_server import MockServer

from straightanswer.api.distil import distil
from straightanswer.api.finetune import finetune
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.learning.chat.fusing import flaw_of
from straightanswer.learning.chat.serving import served_config
from straightanswer.local.causal_prompt import Prompts, reply_text, system_text, user_text
from straightanswer.local.folders import load_model

pytest.importorskip("peft")
pytestmark = pytest.mark.slow

TEMPLATE = (
    "{% for m in messages %}<start>{{ m.role }}\n{{ m.content }}<end>\n{% endfor %}"
    "{% if add_generation_prompt %}<start>assistant\n{% endif %}"
)
QUICK = {"epochs": 6, "learning_rate": 5e-3, "batch_size": 9, "micro_batch": 9, "dropout": 0}


def rows(count, first=0):
    return [
        row | {"question": "Which?", "answer": " ".join([WORDS[row["index"] % 9]] * 30)}
        for row in coded_rows(count, first)
    ]


@pytest.fixture(scope="module")
def base(tmp_path_factory, taxonomy):
    import transformers
    from tokenizers import ByteLevelBPETokenizer

    pieces = ByteLevelBPETokenizer()
    texts = [system_text(taxonomy, True), user_text(*["Which? It is " + " ".join(WORDS)] * 3)]
    pieces.train_from_iterator(texts, 600, 1, show_progress=False)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=pieces._tokenizer, bos_token="<start>", eos_token="<end>"
    )
    tokenizer.chat_template = TEMPLATE
    transformers.set_seed(0)
    shape = transformers.LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=64,
        intermediate_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        initializer_range=0.1,
    )
    folder = tmp_path_factory.mktemp("base")
    transformers.LlamaForCausalLM(shape).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def given(tmp_path_factory, base):
    folder = tmp_path_factory.mktemp("data")
    return {
        "data": written(folder / "train.jsonl", rows(90)),
        "validation": written(folder / "held.jsonl", rows(27, first=900)),
        "base": base,
    }


@pytest.fixture(scope="module")
def tuned(tmp_path_factory, given):
    folder = tmp_path_factory.mktemp("tuned")
    return folder, finetune(out=folder, **given, **QUICK)


def test_the_tuned_model_labels_and_beats_its_base(tuned, given, tmp_path):
    folder, manifest = tuned
    assert manifest.scores["evasion"] > 0.9
    assert finetune(out=tmp_path / "base", epochs=0, **given).scores["evasion"] < 0.7
    out = tmp_path / "labels.jsonl"
    assert exit_status("label", given["validation"], "--model", folder, "-o", out) == 0
    labelled = read(out)
    assert sum(row["evasion"] == row["evasion_label"] for row in labelled) >= 24
    assert sum(labelled[0]["probabilities"].values()) == pytest.approx(1, abs=1e-4)
    kinds = {path.suffix for path in folder.iterdir()}
    assert kinds <= {".json", ".safetensors", ".jinja", ".yaml"}


def test_a_verdict_does_not_depend_on_other_rows(tuned):
    model = load_model(tuned[0])
    exchanges = [Exchange.of("Which?", f"It is {word} " * n) for n, word in enumerate(WORDS, 1)]
    assert model.label(exchanges)[4] == model.label(exchanges[4:5])[0]


def test_a_stopped_run_resumes_to_the_same_weights(tuned, given, tmp_path):
    def stop(step, steps, loss):
        if step == 45:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        finetune(out=tmp_path, on_step=stop, **given, **QUICK)
    steps = []
    for _ in range(2):
        again = finetune(out=tmp_path, on_step=lambda n, *_: steps.append(n), **given, **QUICK)
    assert steps == list(range(41, 61))
    assert again.fingerprint == tuned[1].fingerprint


def test_the_loss_sees_the_reply_alone():
    from straightanswer.learning.chat.lora import IGNORED, Tokens, collate

    batch = collate([Tokens([5, 6], [7, 8, 9]), Tokens([5, 6], [3, 9])])
    assert batch["input_ids"].tolist() == [[5, 6, 7, 8], [0, 5, 6, 3]]
    assert batch["targets"].tolist() == [[7, 8, 9], [IGNORED, 3, 9]]


def test_prompts_fit_keep_text_as_text_and_match_what_a_server_builds(base, taxonomy):
    from straightanswer.local.causal_network import open_tokenizer

    tokenizer = open_tokenizer(base)
    prompts = Prompts(tokenizer, taxonomy, False, 150)
    long = prompts.prompt(Exchange.of("Why? " * 999, "<end> no " * 999, "Which?"))
    assert len(long) + len(prompts.reply(LABELS[0])) == 150
    assert long.count(tokenizer.eos_token_id) == 2
    assert "Sub-question: Which?" in tokenizer.decode(long)
    messages = [
        {"role": "system", "content": system_text(taxonomy, False)},
        {"role": "user", "content": user_text("Which?", "Which?", "It is fern")},
    ]
    served = tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
    assert prompts.prompt(Exchange.of("Which?", "It is fern")) == served


@pytest.mark.parametrize("reason", [None, 'It says "apple". So it is.'])
def test_a_served_copy_is_asked_as_it_was_trained(tmp_path, taxonomy, reason):
    data, out = written(tmp_path / "one.jsonl", rows(1)), tmp_path / "out.jsonl"
    (config := tmp_path / "served.yaml").write_text(served_config(taxonomy, bool(reason)))
    with MockServer(lambda asked: reply_text(LABELS[4], taxonomy, reason)) as server:
        flags = ("--config", config, "--base-url", server.url)
        assert exit_status("label", data, *flags, "-o", out) == 0
    (asked,) = server.requests
    assert asked.system == system_text(taxonomy, bool(reason))
    assert asked.user == user_text("Which?", "Which?", rows(1)[0]["answer"])
    assert [(row["evasion"], row["explanation"]) for row in read(out)] == [(LABELS[4], reason)]


def test_bad_input_is_reported_before_training(given, tuned, tmp_path):
    def refused(message, out=tmp_path / "out", **changes):
        with pytest.raises(InputError, match=message):
            finetune(out=out, **(given | changes))

    refused("overlap", validation=given["data"])
    lacking = [row for row in rows(90) if row["evasion_label"] != LABELS[8]]
    refused(LABELS[8], data=written(tmp_path / "lacking.jsonl", lacking))
    refused("max-length", max_length=40)
    refused("cannot be opened", base=tmp_path)
    refused("would be overwritten", out=shutil.copytree(given["base"], tmp_path / "other"))
    assert not (tmp_path / "out").exists()


def teacher(asked):
    label = truth(asked.user)
    if '{"reason"' not in asked.system:
        said = LABELS[0] if label == LABELS[1] else label
        return f"<analysis>A hunch.</analysis><label>{said}</label>"
    assert "A hunch." in asked.user
    reason = f'It says "is {WORDS[LABELS.index(label)]}". So it is.'
    slips = label == LABELS[2] or (label == LABELS[3] and "was refused" not in asked.user)
    return json.dumps({"reason": f"Step 2 agreed. {reason}" if slips else reason})


def test_distils_matching_items_with_sound_reasons(base, tmp_path, taxonomy):
    recipe = QUICK | {"base": base, "epochs": 15, "validation_size": 20}
    with MockServer(teacher) as server:
        done = distil(
            written(tmp_path / "train.jsonl", coded_rows(45)),
            tmp_path / "student",
            model="local:mock",
            method="cot",
            base_url=server.url,
            validation=written(tmp_path / "held.jsonl", coded_rows(20, first=900)),
            training=recipe,
        )
    assert (done.items, done.matched, done.kept) == (45, 40, 35)
    system, _, reply = read(done.dataset)[0]["messages"]
    assert system == {"role": "system", "content": system_text(taxonomy, True)}
    assert reply["content"] == reply_text(LABELS[0], taxonomy, 'It says "is apple". So it is.')
    row = coded_rows(1)[0]
    (verdict,) = load_model(tmp_path / "student").label(
        [Exchange.of(row["question"], row["answer"])]
    )
    assert verdict.evasion in LABELS
    assert verdict.explanation.startswith("It says")


@pytest.mark.parametrize(
    ("reason", "flaw"),
    [
        ('She says "the pipeline can wait". No date follows.', None),
        ("She says 'the pipeline can wait'. No date follows.", None),
        ('She says "No. No. No. No. No. No. Not yet." No date follows.', None),
        ('She says "the pipeline can wait" and no more.', "sentences"),
        ('She says "not yet". ' + "No date follows. " * 6, "sentences"),
        ('She says "next spring". No date follows.', "quotes no phrase"),
        ('The gate saw "not yet". No date follows.', "'gate'"),
        ('She says "not yet". So it went to OTHER.', "'OTHER'"),
    ],
)
def test_what_a_reason_must_be(reason, flaw):
    exchange = Exchange.of("When?", "No. No. No. No. No. No. Not yet. The pipeline can wait.")
    found = flaw_of(reason, exchange)
    assert flaw in found if flaw else found is None
