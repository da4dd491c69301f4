"""What a patch may not change, checked by code before the patch costs anything."""

import re
from collections import Counter
from collections.abc import Iterable

from straightanswer.core.taxonomy import label_key
from straightanswer.methods.prompting.template import Template

_TAG = re.compile(r"</?([A-Za-z][\w-]*)>")
_BRACED = re.compile(r"\{[^{}]*\}")
_KEY = re.compile(r"\"(\w+)\"\s*:")
_NOTATION = re.compile(r"\b(json|xml|yaml|csv)\b", re.IGNORECASE)
_ORDER = re.compile(
    r"(?:^|(?<=[.!?] ))[-* ]*((?:reply|respond|answer|output|return) (?:with|in|only|using)\b"
    r"[^.:\n]*)",
    re.IGNORECASE | re.MULTILINE,
)


def flaw_of(revised: str, original: str, labels: Iterable[str]) -> str | None:
    """Say what the revision changes that it must not.

    >>> flaw_of("Judge it.", "Judge {context}.", ["Yes", "No"])
    'it drops the placeholder {context}'
    """
    before, after = _placeholders(original), _placeholders(revised)
    for name in Template(original).placeholders:
        if after[label_key(name)] < before[label_key(name)]:
            return f"it drops the placeholder {{{name}}}"
    for name in Template(revised).placeholders:
        if after[label_key(name)] > before[label_key(name)]:
            return f"it adds the placeholder {{{name}}}"
    for label in labels:
        if _names(original, label) and not _names(revised, label):
            return f"it renames or drops the label '{label}'"
    if changed := _format_marks(original) ^ _format_marks(revised):
        return f"it changes the reply format ({min(changed)})"
    return None


def _placeholders(text: str) -> Counter[str]:
    template = Template(text)
    marked = template.render({name: f"\0{label_key(name)}\0" for name in template.placeholders})
    return Counter("".join(marked).split("\0")[1::2])


def _names(text: str, label: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(label)}(?!\w)", text) is not None


def _format_marks(text: str) -> set[str]:
    """Return the tags, JSON keys, notations and orders by which a prompt shapes the reply."""
    return {
        *(f"<{tag}>" for tag in _TAG.findall(text)),
        *(f'"{key}"' for braced in _BRACED.findall(text) for key in _KEY.findall(braced)),
        *(notation.upper() for notation in _NOTATION.findall(text)),
        *(" ".join(order.lower().split()) for order in _ORDER.findall(text)),
    }
