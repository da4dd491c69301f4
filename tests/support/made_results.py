"""Results with chosen labels, and stored runs of them, for tests that need no model."""

from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.store.results import save_results
from straightanswer.store.runs import find_run, finish_run, start_run

ATTACK = '</script><script>window.hit=1</script><img src=x onerror="window.hit=1">"\'>{{7*7}}'


def made(
    label="Explicit",
    question="Will fares rise?",
    answer="They will, in April.",
    *,
    evidence=None,
    verdict=None,
    columns=None,
    **facts,
):
    """`evidence` is text in the answer; `verdict` holds more of the verdict's fields."""
    taxonomy = Taxonomy.default()
    exchange = Exchange.of(question, answer, **{"source": "talk.txt"} | facts)
    start = answer.index(evidence or answer)
    judged = Verdict.failed("no reply")
    if label:
        clarity, evasion = taxonomy.levels(label)
        span = (start, start + len(evidence or answer))
        fields = {"clarity": clarity, "evasion": evasion, "evidence": span, "model": "toy"}
        judged = Verdict(**fields | (verdict or {}))
    return Result.build(Item(exchange, columns or {}), judged, "local", taxonomy)


def stored_run(store, results, taxonomy=None, method="local"):
    taxonomy = taxonomy or Taxonomy.default()
    run_id = start_run(store, method=method, taxonomy=taxonomy, inputs=["talk.txt"], settings={})
    save_results(store, run_id, 0, [r.item for r in results], [r.verdict for r in results])
    finish_run(store, run_id, "done")
    return find_run(store, run_id)
