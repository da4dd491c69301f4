"""Results as a notebook shows them: a short table that takes on the notebook's own theme."""

from collections.abc import Sequence

from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.report.html.rendering import environment
from straightanswer.report.html.transcript import Finding
from straightanswer.report.summary import Summary

MOST_ROWS = 20


def notebook_html(results: Sequence[Result], taxonomy: Taxonomy) -> str:
    summary = Summary(taxonomy)
    for result in results:
        summary.add(result)
    findings = [Finding(n, result, taxonomy) for n, result in enumerate(results[:MOST_ROWS])]
    template = environment().get_template("notebook.html")
    return template.render(summary=summary, findings=findings, count=len(results))
