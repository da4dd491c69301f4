"""The templates and their helpers. Every value is escaped unless it is one of our own files."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from straightanswer.report.summary import percentage
from straightanswer.report.text import counted

STATIC = Path(__file__).with_name("static")
_TIMES = {2: "twice", 3: "three times", 4: "four times", 5: "five times", 6: "six times"}


@cache
def environment(*more_templates: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader([*more_templates, Path(__file__).with_name("templates")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {"inline": inline, "script_hash": script_hash, "percentage": percentage}
    templates.filters |= {
        "counted": counted,
        "number": "{:,}".format,
        "percent": percent,
        "score": "{:.3f}".format,
        "times": lambda count: _TIMES.get(count, f"{count} times"),
    }
    return templates


@cache
def inline(name: str) -> Markup:
    return Markup((STATIC / name).read_text(encoding="utf-8"))


def script_hash(name: str) -> str:
    """Return the source by which a content security policy allows this script and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline(name).encode()).digest()).decode()}'"


def percent(probability: float) -> str:
    """Round a probability, but never up to certainty."""
    return f"{min(probability, 0.99):.0%}"
