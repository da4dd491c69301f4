"""Retrieved examples: the labelled items most like the one being judged."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from weakref import WeakValueDictionary

import numpy as np

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.gold import gold_of
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.llm.providers import address
from straightanswer.llm.settings import ModelSettings
from straightanswer.methods.base import Context
from straightanswer.methods.prompting.library import Example, marks_of
from straightanswer.methods.prompting.settings import PromptedModel, RagSettings
from straightanswer.methods.prompting.vectors import CachedVectors, LocalEmbedder, Vectors
from straightanswer.reading.inputs import read_items

LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"
PROVIDER_MODELS = {
    "openai": "text-embedding-3-large",
    "together": "intfloat/multilingual-e5-large-instruct",
}

_shared: "WeakValueDictionary[tuple[int, RagSettings], Retriever]" = WeakValueDictionary()


def retriever_for(model: PromptedModel, context: Context) -> "Retriever | None":
    """Return the model's retriever, if it has one. A run's models share theirs where they can."""
    if (rag := model.retrieval) is None:
        return None
    rag = rag.model_copy(update={"embedding_model": rag.embedding_model or _default_for(model)})
    key = id(context), rag
    return _shared.get(key) or _shared.setdefault(key, Retriever(rag, context))


def _default_for(model: ModelSettings) -> ModelSettings | str:
    """Text goes only to a provider that sees it anyway."""
    if name := PROVIDER_MODELS.get(model.provider):
        return ModelSettings(provider=model.provider, name=name, base_url=model.base_url)
    return LOCAL_MODEL


class Retriever:
    def __init__(self, rag: RagSettings, context: Context) -> None:
        self._rag, self._context = rag, context
        model = rag.embedding_model or LOCAL_MODEL
        if isinstance(model, str):
            self._vectors = CachedVectors(LocalEmbedder(model), model, context.entries)
        else:
            name = f"{model.title} {address(model)}"
            self._vectors = CachedVectors(context.llm.embedder(model), name, context.entries)
        self._pool: list[Example] = []
        self._index: asyncio.Future[dict[str, tuple[list[Example], Vectors]]] | None = None
        if rag.examples:
            self._pool = _labelled(read_items(rag.examples), context.taxonomy, rag.examples)
        elif context.example_pool is None:
            raise InputError(
                "rag needs labelled examples. Set rag.examples to a labelled file, or take the "
                "items from a graph (query:) that holds training items."
            )

    async def nearest(
        self, exchange: Exchange, labels: Sequence[str] | None = None
    ) -> list[Example]:
        """Return the k closest examples of each label, none from the item's turn or interview.

        Calls that are made together share one request for embeddings.
        """
        return list(await self.similarities(exchange, labels))

    async def similarities(
        self, exchange: Exchange, labels: Sequence[str] | None = None
    ) -> dict[Example, float]:
        """Return what `nearest` does, with each example's cosine similarity to the item."""
        self._index = self._index or asyncio.ensure_future(self._indexed())
        index = await self._index
        vector = await self._vectors.of_one(self._text(exchange.sub_question, exchange.answer))
        marks = marks_of(exchange)
        found: dict[Example, float] = {}
        for label in labels or self._context.taxonomy.labels:
            if label in index:
                examples, vectors = index[label]
                # Without vectors, any examples serve a dry run's token count.
                known = vectors.size and vector.size
                cosines = vectors @ vector if known else np.zeros(len(examples))
                ranked = np.argsort(-cosines, kind="stable")
                allowed = (row for row in ranked if marks.isdisjoint(examples[row].marks))
                found |= {examples[r]: float(cosines[r]) for r in islice(allowed, self._rag.k)}
        return found

    async def _indexed(self) -> dict[str, tuple[list[Example], Vectors]]:
        context, pool = self._context, self._pool
        if not pool and context.example_pool:
            pool = _labelled(context.example_pool(), context.taxonomy, "the graph's training items")
        vectors = await self._vectors.of([self._text(e.sub_question, e.answer) for e in pool])
        index = {}
        for label in context.taxonomy.labels:
            if rows := [row for row, example in enumerate(pool) if example.label == label]:
                index[label] = [pool[row] for row in rows], vectors[rows]
        if lacking := [label for label in context.taxonomy.labels if label not in index]:
            context.note(f"There is no example to retrieve for: {', '.join(lacking)}.")
        return index

    def _text(self, sub_question: str | None, answer: str) -> str:
        return {
            "qa_question": f"{sub_question}",
            "qa_answer": answer,
            "qa_question_and_answer": f"{sub_question}\n{answer}",
        }[self._rag.embedding_index]


def _labelled(items: Iterable[Item], taxonomy: Taxonomy, origin: str) -> list[Example]:
    examples = []
    for item in items:
        exchange = item.exchange
        labels = [label for label in gold_of(item, taxonomy).labels if label in taxonomy.labels]
        if labels and exchange.answer.strip() and exchange.sub_question.strip():
            examples.append(
                Example(
                    label=Counter(labels).most_common(1)[0][0],
                    question=exchange.question,
                    answer=exchange.answer,
                    sub_question=exchange.sub_question,
                    interview=exchange.interview,
                )
            )
    if not examples:
        raise InputError(
            f"{origin}: rag found no labelled example. It needs a column "
            f"'{taxonomy.label_property}'."
        )
    return examples
