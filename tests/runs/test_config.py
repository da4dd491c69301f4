import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.cli import exit_status
from support.experiments import config, rows, table

from straightanswer.core.errors import InputError
from straightanswer.runs.config import Overrides, load_config, load_configs
from straightanswer.runs.matrix import combinations
from straightanswer.runs.plan import plan_from_flags

GPT = {"provider": "openai", "name": "gpt"}
OWN_SERVER = {"provider": "local", "name": "own", "base-url": "http://127.0.0.1:9/v1"}
PROMPT = "Judge {question} in {context}."


@pytest.fixture
def load(tmp_path):
    return lambda keys, **flags: load_configs(config(tmp_path / "c.yaml", keys), Overrides(**flags))


@pytest.mark.parametrize(
    ("keys", "flags"),
    [
        ({}, {}),
        ({"model": "openai:gpt"}, {"model": "openai:gpt"}),
        ({"model": GPT, "strategy": "staged"}, {"model": "openai:gpt", "method": "staged"}),
        ({"model": GPT, "strategy": "judgement"}, {"model": "openai:gpt", "method": "judgement"}),
        (
            {"strategy": {"type": "single", "model": GPT | {"top_p": 0.5}}, "taxonomy": "clarity"},
            {"model": "openai:gpt", "method": "single", "taxonomy": "clarity"}
            | {"settings": {"model.top-p": 0.5}},
        ),
    ],
)
def test_flags_and_yaml_build_the_same_plan(load, keys, flags):
    assert load(keys)[0].plan == plan_from_flags(**flags)


def test_paths_resolve_from_the_config_file(tmp_path, dev):
    (tmp_path / "inner").mkdir()
    (tmp_path / "p.txt").write_text(PROMPT)
    keys = {"data": "../dev.jsonl", "model": GPT, "prompt": "../p.txt"}
    loaded = load_config(config(tmp_path / "inner" / "c.yaml", keys))
    assert (loaded.strategy.type, loaded.strategy.model.prompt) == ("single", PROMPT)
    assert len(list(loaded.items())) == 3


def test_a_file_in_a_flag_resolves_from_the_working_directory(load, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(here := tmp_path_factory.mktemp("here"))
    (here / "p.txt").write_text(PROMPT)
    (run,) = load({"model": GPT}, settings={"prompt": "p.txt"})
    assert run.strategy.model.prompt == PROMPT


def test_a_top_level_prompt_goes_to_the_classifier_only(load):
    (run,) = load({"model": GPT, "prompt": PROMPT, "strategy": "pag"})
    assert run.strategy.classification_model.prompt == PROMPT
    assert run.strategy.paraphrasing_model.prompt is None


def test_one_models_server_is_never_given_to_another(load):
    judged = {"model": OWN_SERVER, "strategy": {"type": "judgement", "judgement-model": GPT}}
    assert load(judged)[0].strategy.judgement_model.base_url is None
    swept = load({"model": OWN_SERVER, "matrix": {"model": ["local:other", "openai:gpt"]}})
    assert [run.strategy.llm.model.base_url for run in swept] == [OWN_SERVER["base-url"], None]
    assert load({"model": OWN_SERVER}, model="openai:gpt")[0].strategy.llm.model.base_url is None


def test_a_matrix_multiplies_lists_and_named_variants(load):
    variants = {"plain": None, "bare": {"strategy.anchors": 0, "clean": ["fillers"]}}
    runs = load(
        {"version": "v1", "strategy": {"type": "staged", "model": GPT}}
        | {"matrix": {"model.name": ["a", "b"], "variant": variants}}
    )
    assert [(r.version, r.strategy.model.name, r.strategy.anchors, r.clean) for r in runs] == [
        ("v1, a, plain", "a", 6, ()),
        ("v1, a, bare", "a", 0, ("fillers",)),
        ("v1, b, plain", "b", 6, ()),
        ("v1, b, bare", "b", 0, ("fillers",)),
    ]


def test_a_matrix_changes_an_alias_without_its_anchor(load):
    strategy = {"type": "judgement", "classification-model": GPT, "judgement-model": GPT}
    (run,) = load({"strategy": strategy, "matrix": {"strategy.judgement-model.name": ["judge"]}})
    assert run.strategy.classification_model.name == "gpt"


def test_runs_that_a_flag_makes_alike_run_once_and_lose_the_models_name(load):
    matrix = {"model": ["openai:a", "openai:b"], "strategy": ["single", "cot"]}
    assert [run.version for run in load({"matrix": matrix}, model="local:x")] == ["single", "cot"]


@given(st.lists(st.lists(st.integers(0, 3) | st.booleans(), min_size=1, max_size=4), max_size=3))
def test_every_combination_has_a_title_of_its_own(axes):
    runs = combinations({f"key{number}": values for number, values in enumerate(axes)})
    assert len({tuple(choice.title for choice in run) for run in runs}) == len(runs)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"worker-thread": 3}, "unknown key 'worker-thread'. Did you mean 'worker-threads'?"),
        ({"modle": GPT}, "Did you mean 'model'?"),
        ({"strategy": "judgment", "model": GPT}, "Did you mean 'judgement'?"),
        ({"model": "opnai:gpt"}, "provider: 'opnai' is not valid. Did you mean 'openai'?"),
        ({"clean": ["filers"]}, "Did you mean 'fillers'?"),
        ({"model": GPT, "matrix": {"model.temprature": [1]}}, "Did you mean 'temperature'?"),
        ({"model": GPT, "matrix": {"model.temperature": 1}}, "expected a list of values"),
        ({"model": GPT, "matrix": {"model.name": ["a", "a"]}}, "is the same as"),
        ({"matrix": {f"k{n}": list(range(10)) for n in range(9)}}, "the limit is 2,000"),
        ({"model": GPT, "strategy": {"type": "cot", "model": dict(GPT)}}, "no place left"),
        ({"model": GPT, "prompt": "{context} {evasionLabel}"}, "is a gold label"),
        ({"model": GPT, "prompt": "absent.txt"}, "absent.txt: cannot be read"),
        ({"query": "MATCH (n) RETURN n"}, "'data' or 'query', not both"),
        ({"data": None}, "there is nothing to label"),
        ({"data": "absent.csv"}, "absent.csv: there is no such file"),
        ({"filter": {"inaudibel": True}}, "Did you mean 'inaudible'?"),
        ({"filter": {"index": 99}}, "no item matches"),
        ({"iterations": 3}, "straightanswer repair"),
    ],
)
def test_check_names_the_file_the_key_and_the_nearest_choice(tmp_path, dev, capsys, keys, message):
    path = config(tmp_path / "wrong.yaml", {"data": str(dev)} | keys)
    assert exit_status("run", "--check", path) == 2
    said = capsys.readouterr().err
    assert said.startswith(str(path)) and message in said


@pytest.mark.parametrize("text", ["", "- a", "a: &a [*a]", "name: [unclosed"])
def test_yaml_that_is_no_config_is_refused(tmp_path, text):
    (path := tmp_path / "c.yaml").write_text(text)
    with pytest.raises(InputError, match=r"c\.yaml"):
        load_configs(path)


def test_aliases_that_multiply_are_refused(tmp_path):
    lines = [f"k{n}: &k{n} [{f'*k{n - 1}, ' * 9 if n else 1}]" for n in range(12)]
    (path := tmp_path / "c.yaml").write_text("\n".join(lines))
    with pytest.raises(InputError, match="aliases"):
        load_configs(path)


@pytest.mark.parametrize(
    "credentials",
    [
        "{neo4j-password:hunter2}",
        "{neo4j-password: [hunter2]}",
        "{neo4j-url: 'bolt://me:hunter2@127.0.0.1'}",
        "{neo4j-password: !hunter2 }",
        "me/hunter2",
    ],
)
def test_a_mistake_in_the_credentials_does_not_show_the_password(tmp_path, credentials):
    (path := tmp_path / "c.yaml").write_text(f"neo4j-credentials: {credentials}")
    with pytest.raises(InputError) as refusal:
        load_configs(path)
    assert "hunter2" not in str(refusal.value)


def test_a_filter_matches_cells_however_they_were_typed(tmp_path, load):
    typed = [row | {"inaudible": str(row["inaudible"]).upper()} for row in rows(9)]
    data = str(table(tmp_path / "dev.jsonl", typed))
    wanted = {"inaudible": True, "Clarity Label": ["ambivalent", "Clear Reply"]}
    (run,) = load({"data": data, "filter": wanted, "limit": 2})
    assert [item.columns["index"] for item in run.items()] == [1, 3]


def test_a_query_without_a_server_says_what_it_needs(tmp_path, capsys):
    path = config(tmp_path / "c.yaml", {"query": "MATCH (n:QA) RETURN n"})
    assert exit_status("run", "--check", path) == 0
    assert exit_status("run", path) == 2
    assert "neo4j-credentials" in capsys.readouterr().err
