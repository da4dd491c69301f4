"""The report: one HTML page that holds its own styles and script, and makes no request."""

from collections.abc import Iterable
from pathlib import Path

from straightanswer.core.files import replacing
from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.report.html.contents import Contents
from straightanswer.report.html.rendering import environment

__all__ = ["render_report", "write_report"]


def write_report(
    results: Iterable[Result], path: Path, taxonomy: Taxonomy, title: str | None = None
) -> int:
    """Write the report and return how many results it covers. The results are read once."""
    with replacing(path) as partial:
        contents = Contents(results, taxonomy)
        with partial.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
            file.writelines(_pieces(contents, title))
    return contents.count


def render_report(results: Iterable[Result], taxonomy: Taxonomy, title: str | None = None) -> str:
    return "".join(_pieces(Contents(results, taxonomy), title))


def _pieces(contents: Contents, title: str | None) -> Iterable[str]:
    template = environment().get_template("report.html")
    return template.generate(report=contents, title=title or contents.title)
