"""The HTML report of a stored run, or of results in memory."""

from pathlib import Path

from straightanswer.api.result_rows import names_file
from straightanswer.api.results import Results, ResultStream, load_run
from straightanswer.core.errors import InputError
from straightanswer.report.html import write_report as write_page
from straightanswer.report.rows import check_output

SUFFIXES = (".html", ".htm")
_NOT_FROM_A_FILE = (
    "A report is made from a stored run, not from a file of rows, which lack what quotes need. "
    "Run `straightanswer report last`, or give a number from `straightanswer runs`. "
    "To label a transcript and report on it: `straightanswer label FILE -o report.html`."
)


def run_to_report(run: str | int | Path, store: str | Path | None = None) -> ResultStream:
    try:
        return load_run(str(run), store)
    except InputError:
        # Tried second, because a run is often named after the file that it read.
        if names_file(run):
            raise InputError(f"{run}: {_NOT_FROM_A_FILE}") from None
        raise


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
    results = run_to_report(run, store) if isinstance(run, str | int | Path) else run
    stored = results.run if isinstance(results, ResultStream) else None
    if isinstance(results, ResultStream) and stored is None:
        raise InputError(_NOT_FROM_A_FILE)
    unfinished = stored is not None and stored.status != "done"
    return write_page(results, target, results.taxonomy, title, unfinished)
