import asyncio
import json

import pytest
from support.scripted import MODEL, Script

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange, Item
from straightanswer.llm.chat import CallPending
from straightanswer.methods.multi import MultiSettings
from straightanswer.methods.prompting.retrieval import retriever_for
from straightanswer.methods.prompting.settings import PromptedModel
from straightanswer.methods.single import SingleSettings

POOL = [
    ("one", "Will taxes rise?", "Taxes will rise.", "Explicit"),
    ("two", "Will the taxes rise soon?", "Yes indeed.", "Explicit"),
    ("three", "Is the bridge safe?", "Nobody likes paying more.", "Explicit"),
    ("four", "Who won?", "Lovely weather.", "Dodging"),
    ("five", "Why now?", "Unlabelled words.", None),
]
ITEM = Exchange.of("Do taxes rise?", "Nobody likes paying.", interview="one")


@pytest.fixture
def model(tmp_path):
    names = ("interview", "question", "answer", "evasion_label")
    path = tmp_path / "pool.jsonl"
    path.write_text("\n".join(json.dumps(dict(zip(names, row, strict=True))) for row in POOL))

    def with_rag(**keys):
        rag = {"examples": str(path), "embedding-model": MODEL} | keys
        return PromptedModel.model_validate(MODEL | {"rag": rag})

    return with_rag


@pytest.mark.parametrize(
    ("keys", "interviews"),
    [
        ({"embedding_index": "qa_question"}, ["two", "four"]),
        ({"embedding_index": "qa_answer"}, ["three", "four"]),
        ({"embedding_index": "qa_question", "k": 5}, ["two", "three", "four"]),
    ],
)
async def test_the_nearest_of_each_label_from_other_interviews(model, keys, interviews):
    examples = await retriever_for(model(**keys), Script().context()).nearest(ITEM)
    assert [example.interview for example in examples] == interviews


async def test_a_chunk_and_several_models_share_their_embedding_requests(model):
    script = Script()
    settings = MultiSettings(models=(model(), model().model_copy(update={"name": "other"})))
    exchanges = [Exchange.of(f"Question {number}?", "Well.") for number in range(20)]
    await settings.build(script.context()).label(exchanges)
    assert [len(texts) for texts in script.embedded] == [4, 20]
    assert all("Lovely weather." in request.user for request in script.requests)


async def test_vectors_are_bought_once(model):
    class Kept(dict):
        put = dict.update

        def get(self, keys):
            return {key: self[key] for key in keys if key in self}

    entries, scripts = Kept(), (Script(), Script())
    found = [
        await retriever_for(model(), s.context(entries=entries)).nearest(ITEM) for s in scripts
    ]
    assert found[0] == found[1]
    assert [len(script.embedded) for script in scripts] == [2, 0]


async def test_a_dry_run_counts_the_calls_that_follow_the_embeddings(model):
    class Dry(Script):
        async def embed(self, texts):
            raise CallPending

    [verdict] = await SingleSettings(model=model()).build((script := Dry()).context()).label([ITEM])
    assert (verdict.status, script.prompts[0].count("\nReplied: ")) == ("ok", 2)


async def test_without_a_file_the_pool_is_the_graphs(model):
    pool = [Item(Exchange.of("Who won?", "From the graph."), {"evasionLabel": "Dodging"})]
    from_graph = model(examples=None, enabled=True)
    retriever = retriever_for(from_graph, Script().context(example_pool=lambda: pool))
    assert [example.answer for example in await retriever.nearest(ITEM)] == ["From the graph."]
    with pytest.raises(InputError, match=r"rag\.examples"):
        retriever_for(from_graph, Script().context())


def test_retrieval_can_be_switched_off(model):
    assert retriever_for(model(enabled=False), Script().context()) is None


def test_a_pool_without_labels_is_refused(model, tmp_path):
    (path := tmp_path / "bare.csv").write_text("question,answer\nWhy?,Because.\n")
    with pytest.raises(InputError, match=r"bare\.csv: rag found no labelled example"):
        retriever_for(model(examples=str(path)), Script().context())


@pytest.mark.slow
async def test_the_default_hub_model_retrieves_by_meaning(model):
    local = model(**{"embedding-model": None, "embedding-index": "qa_question"})
    retriever = retriever_for(local, Script().context())
    asked = [
        Exchange.of(q, "Well.", interview="one")
        for q in ("Higher levies?", "Could a viaduct collapse?")
    ]
    found = await asyncio.gather(*(retriever.nearest(item, ["Explicit"]) for item in asked))
    assert [examples[0].interview for examples in found] == ["two", "three"]
