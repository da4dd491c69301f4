"""Training from end to end, offline, on three-layer encoders with random weights."""

import json
import shutil

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from straightanswer.api.train import train  # noqa: E402
from straightanswer.app.cli import main  # noqa: E402
from straightanswer.core.errors import InputError  # noqa: E402
from straightanswer.core.exchange import Exchange  # noqa: E402
from straightanswer.core.taxonomy import Taxonomy  # noqa: E402
from straightanswer.local import layout  # noqa: E402
from straightanswer.local.model import LocalModel  # noqa: E402

ANSWERS = {"agrees": "Yes, we will.", "refuses": "Never, not a chance.", "stalls": "Ask later."}
TAXONOMY = Taxonomy(categories=[{"name": name} for name in ANSWERS])
QUESTIONS = [Exchange.of("Will you build it?", f"Hello there. {text}") for text in ANSWERS.values()]

WORDS = "yes we will never not a chance ask later you build"


def save_base(kind, folder):
    import transformers

    torch.manual_seed(0)
    sizes = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_attention_heads": 2,
        "num_hidden_layers": 3,
        "vocab_size": 20,
    }
    pieces = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", ".", "?"]
    if kind == "bert":
        numbers = {piece: i for i, piece in enumerate(pieces + WORDS.split())}
        tokenizer = transformers.BertTokenizer(numbers)
        model = transformers.BertModel(transformers.BertConfig(**sizes))
    else:
        pieces += [f"▁{word}" for word in ("Yes", *WORDS.split())]
        scored = [(piece, -float(place)) for place, piece in enumerate(pieces)]
        tokenizer = transformers.DebertaV2Tokenizer(vocab=scored, unk_id=3)
        config = transformers.DebertaV2Config(
            relative_attention=True,
            position_buckets=256,
            position_biased_input=False,
            share_att_key=True,
            pos_att_type=["p2c", "c2p"],
            norm_rel_ebd="layer_norm",
            initializer_range=0.1,
            **sizes,
        )
        model = transformers.DebertaV2Model(config)
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)


@pytest.fixture(scope="module", params=["bert", "deberta"])
def settings(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    save_base(request.param, folder)
    return {"base": str(folder), "taxonomy": TAXONOMY, "epochs": 5, "learning_rate": 1e-3}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "rows.jsonl"
    rows = [
        {
            "interview": f"talk {number}",
            "question": f"Will you build road {number}?",
            "answer": f"Good day. Thanks for coming. {text}",
            "evidence": text,
            "evasion_label": label,
        }
        for number in range(30)
        for label, text in ANSWERS.items()
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def trained(table, settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    train(table, folder, **settings)
    return folder


def test_a_base_computes_what_its_makers_code_does(settings):
    from transformers import AutoModel, AutoTokenizer

    from straightanswer.learning.encoder.pretrained import load_pretrained

    ours, tokenizer = load_pretrained(settings["base"])
    # Within the distances that are kept exactly.
    text = "Yes we will never build a chance"
    tokens = torch.tensor([tokenizer.encode(text, add_special_tokens=False).ids])
    theirs = AutoTokenizer.from_pretrained(settings["base"]).encode(text, add_special_tokens=False)
    wanted = AutoModel.from_pretrained(settings["base"])(torch.tensor([theirs])).last_hidden_state
    torch.testing.assert_close(ours(tokens, torch.zeros_like(tokens), torch.zeros(1)), wanted)
    shouted = tokenizer.encode(text.upper(), add_special_tokens=False).ids
    assert shouted == tokens[0].tolist()


def test_the_folder_labels_in_its_own_taxonomy(trained):
    model = LocalModel.load(trained)
    verdicts = model.label(QUESTIONS)
    assert [verdict.label for verdict in verdicts] == list(ANSWERS)
    assert QUESTIONS[0].answer[slice(*verdicts[0].evidence)] == ANSWERS["agrees"]
    assert model.scores["validation"].clarity_f1 == 1
    assert {path.name for path in trained.iterdir()} == set(layout.FILES)


def test_the_graph_computes_what_the_network_does(trained):
    from straightanswer.learning.encoder.base import load_base
    from straightanswer.learning.encoder.network import Batch
    from straightanswer.learning.encoder.recipe import Recipe
    from straightanswer.local.window import Reader

    base = load_base(Recipe(base=str(trained)), TAXONOMY)
    reader = Reader(base.split, base.ranker, Recipe().window)
    windows = [reader.read(each.sub_question, each.question, each.answer) for each in QUESTIONS]
    logits, _ = base.network.eval()(Batch.of(windows, torch.device("cpu")))
    raw = [each.steps[0].details["raw"] for each in LocalModel.load(trained).label(QUESTIONS)]
    assert np.log(raw) == pytest.approx(logits.log_softmax(dim=1).detach().numpy(), abs=0.05)


def test_an_outsized_input_neither_drowns_the_others_nor_is_lost(trained, tmp_path):
    from straightanswer.learning.encoder.base import load_base
    from straightanswer.learning.encoder.example import Example
    from straightanswer.learning.encoder.export import write_model
    from straightanswer.learning.encoder.graph import from_onnx
    from straightanswer.learning.encoder.network import Batch
    from straightanswer.learning.encoder.recipe import Recipe
    from straightanswer.local.window import Reader

    base = load_base(Recipe(base=str(trained)), TAXONOMY)
    for layer in base.network.encoder.layers:
        layer.widen.bias.data[0] = 100
        layer.narrow.weight.data[:, 0] /= 100
    reader = Reader(base.split, base.ranker, Recipe().window)
    examples = [
        Example("", each.sub_question, each.question, each.answer, ()) for each in QUESTIONS
    ]
    write_model(tmp_path, "outsized", base.network, reader, TAXONOMY, examples)
    windows = [reader.read(each.sub_question, each.question, each.answer) for each in QUESTIONS]
    raw = [each.steps[0].details["raw"] for each in LocalModel.load(tmp_path).label(QUESTIONS)]
    for network in (base.network, from_onnx(tmp_path / layout.ENCODER)):
        logits, _ = network(Batch.of(windows, torch.device("cpu")))
        assert np.log(raw) == pytest.approx(logits.log_softmax(dim=1).detach().numpy(), abs=0.3)


def test_a_stopped_run_resumes_to_the_same_weights(table, settings, trained, tmp_path, monkeypatch):
    monkeypatch.setattr("straightanswer.learning.encoder.run.CHECKPOINT_SECONDS", -1)

    def stop(step, steps, loss):
        if step == 7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(table, tmp_path, on_step=stop, **settings)
    with pytest.raises(InputError, match="other data or settings"):
        train(table, tmp_path, evidence_weight=1, **settings)
    taken = []
    manifest = train(table, tmp_path, on_step=lambda step, *_: taken.append(step), **settings)
    assert taken[0] == 8
    assert manifest.fingerprint == LocalModel.load(trained).fingerprint


def test_the_command_continues_from_the_bundled_model(tmp_path, capsys):
    rows = [f"Is pier {n} open?,Yes it is.,Explicit" for n in range(60)]
    (table := tmp_path / "rows.csv").write_text("\n".join(["question,answer,evasion_label", *rows]))
    with pytest.raises(SystemExit, match="0"):
        main(["train", str(table), "-o", str(tmp_path / "mine"), "--epochs", "0.3"])
    assert "validation" in capsys.readouterr().out
    model = LocalModel.load(tmp_path / "mine")
    assert model.name == "mine"
    assert model.fingerprint != LocalModel.load().fingerprint
    assert model.label([Exchange.of("Who paid?", "No comment.")])[0].label == "Declining to answer"


def test_bad_input_is_refused_before_anything_is_written(table, settings, tmp_path):
    folder = tmp_path / "model"
    with pytest.raises(InputError, match="overlap in 30 interview"):
        train(table, folder, validation=table, **settings)
    with pytest.raises(InputError, match="unknown label 'agrees'"):
        train(table, folder)
    with pytest.raises(InputError, match="epochs"):
        train(table, folder, epochs=0)
    with pytest.raises(InputError, match="could not be loaded"):
        train(table, folder, **settings | {"base": str(tmp_path)})
    assert not folder.exists()


def test_a_graph_from_elsewhere_is_refused_as_a_base(table, settings, trained, tmp_path):
    import onnx

    base = shutil.copytree(trained, tmp_path / "base")
    graph = onnx.load(base / layout.ENCODER)
    graph.doc_string = '{"hidden_size": 32}'
    onnx.save(graph, base / layout.ENCODER)
    with pytest.raises(InputError, match="not one that training can start from"):
        train(table, tmp_path / "model", **settings | {"base": str(base)})


def test_other_files_are_not_overwritten(table, tmp_path):
    (tmp_path / layout.TAXONOMY).write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        train(table, tmp_path)
