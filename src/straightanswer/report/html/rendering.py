"""The templates and their helpers. Every value is escaped unless it is one of our own files."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from straightanswer.report.summary import percentage
from straightanswer.report.text import counted

_TIMES = {2: "twice", 3: "three times", 4: "four times", 5: "five times", 6: "six times"}


@cache
def environment(*more_folders: Path) -> Environment:
    """Each folder, like this one, has `templates` and the `static` files that they take in."""
    folders = [*more_folders, Path(__file__).parent]
    static = FileSystemLoader([folder / "static" for folder in folders])
    templates = Environment(
        loader=FileSystemLoader([folder / "templates" for folder in folders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )

    @cache
    def inline(name: str) -> Markup:
        return Markup(static.get_source(templates, name)[0])

    def script_hash(name: str) -> str:
        """Return what a content security policy needs to allow this script and no other."""
        digest = hashlib.sha256(inline(name).encode()).digest()
        return f"'sha256-{base64.b64encode(digest).decode()}'"

    templates.globals |= {"inline": inline, "script_hash": script_hash, "percentage": percentage}
    templates.filters |= {
        "counted": counted,
        "number": "{:,}".format,
        "percent": percent,
        "score": "{:.3f}".format,
        "times": lambda count: _TIMES.get(count, f"{count} times"),
    }
    return templates


def percent(probability: float) -> str:
    """Round a probability, but never up to certainty."""
    return f"{min(probability, 0.99):.0%}"
