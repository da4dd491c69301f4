"""The report: one HTML page that holds its own styles and script, and makes no request."""

from collections.abc import Iterable
from pathlib import Path

from straightanswer.core.files import replacing
from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.report.html.contents import Contents
from straightanswer.report.html.rendering import environment


def write_report(
    results: Iterable[Result],
    path: Path,
    taxonomy: Taxonomy,
    title: str | None = None,
    unfinished: bool = False,
) -> int:
    """Write the report and return how many results it covers. The results are read once."""
    template = environment().get_template("report.html")
    with replacing(path) as partial:
        contents = Contents(results, taxonomy)
        with partial.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
            file.writelines(
                template.generate(
                    report=contents, title=title or contents.title, unfinished=unfinished
                )
            )
    return contents.count
