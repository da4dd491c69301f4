"""The HTML report of a stored run, or of results in memory."""

from pathlib import Path

from straightanswer.api.results import Results, ResultStream, load_run
from straightanswer.report.html import write_report as write_page
from straightanswer.report.rows import check_output

SUFFIXES = (".html", ".htm")


def write_report(
    run: str | int | Results | ResultStream,
    path: str | Path,
    *,
    title: str | None = None,
    store: str | Path | None = None,
) -> int:
    """Write one self-contained page, and return how many results it covers.

    `run` is a stored run's number or name, `last`, or what `label` returned.
    """
    target = Path(path).expanduser()
    check_output(target, SUFFIXES)
    results = load_run(run, store) if isinstance(run, str | int) else run
    stored = results.run if isinstance(results, ResultStream) else None
    unfinished = stored is not None and stored.status != "done"
    return write_page(results, target, results.taxonomy, title, unfinished)
