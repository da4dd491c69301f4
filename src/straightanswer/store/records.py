"""Exchanges and verdicts as JSON, the form in which the store keeps them."""

from typing import Any

import orjson

from straightanswer.core.exchange import EXCHANGE_FIELDS, Exchange, Passage
from straightanswer.core.verdict import Step, Verdict

_FACTS = tuple(name for name in EXCHANGE_FIELDS if name not in ("question", "answer"))


def to_json(value: Any) -> str:
    options = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY
    return orjson.dumps(value, default=str, option=options).decode()


def to_plain(value: Any) -> Any:
    """Return a value as it would come back from the store."""
    return orjson.loads(to_json(value))


def exchange_facts(exchange: Exchange) -> dict[str, Any]:
    """Return all of an exchange but its two long texts, which are stored apart."""
    facts = {name: value for name in _FACTS if (value := getattr(exchange, name)) is not None}
    return facts | {"passages": exchange.passages}


def exchange_from(facts: dict[str, Any], question: str, answer: str) -> Exchange:
    passages = tuple(Passage(**passage) for passage in facts["passages"])
    rebuilt: dict[str, Any] = {"passages": passages, "question": question, "answer": answer}
    return Exchange(**facts | rebuilt)


def verdict_from(fields: dict[str, Any]) -> Verdict:
    evidence = fields["evidence"] and tuple(fields["evidence"])
    steps = tuple(Step(**step) for step in fields["steps"])
    rebuilt: dict[str, Any] = {"evidence": evidence, "steps": steps}
    return Verdict(**fields | rebuilt)
