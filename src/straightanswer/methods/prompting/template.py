"""Prompt templates with `{placeholders}`, for the bundled prompts and users' alike."""

import re
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ValidationInfo

from straightanswer.core.errors import InputError
from straightanswer.core.files import read_text
from straightanswer.core.settings import read_yaml, resolve_path, suggest
from straightanswer.core.taxonomy import label_key

PROMPTS = Path(__file__).with_name("prompts")

# Only a bare name in braces is a placeholder, so JSON in a prompt needs no escaping.
_PLACEHOLDER = re.compile(r"\{(\{[A-Za-z_][\w-]*\})\}|\{([A-Za-z_][\w-]*)\}")
_GOLD = re.compile(r"(evasion|clarity|gold|true)?labels?|annotator\d+|gold|evasion|clarity")
_PROMPT_FILE = re.compile(r"[^\n{]+\.(txt|md|ya?ml)", re.IGNORECASE)


class Template:
    """Text whose placeholders are filled in one pass, so what fills them is never read again.

    A name may be spelled `{sub_question}` or `{subQuestion}`. `{{name}}` is a literal `{name}`.

    >>> Template('Reply {"a": 1}.\\n\\nSaid: {answer}').render({"answer": "{answer}"})
    ('Reply {"a": 1}.', 'Said: {answer}')
    """

    def __init__(self, text: str) -> None:
        self.text = text
        pieces = _PLACEHOLDER.split(text)
        # Each placeholder, with the literal text before it.
        self._slots: list[tuple[str, str]] = []
        literal = pieces[0]
        for escaped, name, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            if escaped:
                literal += escaped + following
            else:
                self._slots.append((literal, name))
                literal = following
        self._end = literal
        self._keys = [label_key(name) for _, name in self._slots]

    @property
    def placeholders(self) -> tuple[str, ...]:
        """Each placeholder once, as the text spells it."""
        return tuple(dict.fromkeys(name for _, name in self._slots))

    def uses(self, *names: str) -> bool:
        return any(label_key(name) in self._keys for name in names)

    def check(self, known: Collection[str], origin: str, needs: Collection[str] = ()) -> None:
        """Refuse gold and unknown placeholders, and a text that has none of those it `needs`."""
        keys = set(map(label_key, known))
        for name in self.placeholders:
            if label_key(name) in keys:
                continue
            if _GOLD.fullmatch(label_key(name)):
                raise InputError(
                    f"{origin}: {{{name}}} is a gold label, which no prompt may see. "
                    "For literal braces, double them."
                )
            raise InputError(
                f"{origin}: unknown placeholder {{{name}}}. {suggest(name, known)} "
                "For literal braces, double them."
            )
        if needs and not self.uses(*needs):
            raise InputError(f"{origin}: the placeholder {{{next(iter(needs))}}} is missing.")

    def render(
        self, item: Mapping[str, str], fixed: Mapping[str, str] | None = None
    ) -> tuple[str, str]:
        """Return the system text and the user text.

        The user text starts at the first paragraph that holds one of the item's values.
        """
        varying = {label_key(name): value for name, value in item.items()}
        values = {label_key(name): value for name, value in (fixed or {}).items()} | varying
        text, cut, paragraph = "", None, 0
        for (literal, _), key in zip(self._slots, self._keys, strict=True):
            # A block that is switched off leaves no gap.
            if text.endswith("\n\n"):
                literal = literal.lstrip("\n")
            if (gap := literal.rfind("\n\n")) >= 0:
                paragraph = len(text) + gap
            if cut is None and key in varying:
                cut = paragraph
            text += literal + values[key]
        text += self._end
        return text[: cut or 0].strip(), text[cut or 0 :].strip()


@cache
def bundled_prompt(name: str) -> str:
    return (PROMPTS / f"{name}.txt").read_text(encoding="utf-8")


def read_prompt(path: Path) -> str:
    """Read a text file, or the key `prompt` of a YAML file."""
    if path.suffix.lower() not in (".yaml", ".yml"):
        return read_text(path)
    content = read_yaml(path)
    if not isinstance(content, dict) or not isinstance(text := content.get("prompt"), str):
        raise InputError(f"{path}: a YAML prompt file needs the key 'prompt', holding the text.")
    return text


def _inline_or_file(given: Any, info: ValidationInfo) -> Any:
    if isinstance(given, Path) or (isinstance(given, str) and _PROMPT_FILE.fullmatch(given)):
        try:
            return read_prompt(resolve_path(Path(given), info))
        except InputError as error:
            raise ValueError(str(error)) from error
    return given


PromptText = Annotated[str, BeforeValidator(_inline_or_file)]
"""A settings field that takes a prompt or its file, and holds the text, so that runs record it."""
