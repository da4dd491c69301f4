"""The two calls of a round: one diagnoses the mistakes, and another patches the prompt."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from straightanswer.core.verdict import Verdict
from straightanswer.learning.asking import exchange_block, own_prompt, text_under
from straightanswer.learning.cases import Case
from straightanswer.learning.repair.config import RepairConfig
from straightanswer.llm.chat import ChatModel, Request, UnreadableReply, estimate_tokens
from straightanswer.methods.prompting.blocks import fenced
from straightanswer.methods.prompting.parsing import (
    json_object,
    json_values,
    text_of,
    texts_of,
    without_thinking,
)
from straightanswer.methods.prompting.template import Template

# A round's mistakes go into one request, which a very long answer must not overflow.
LONGEST_TRACE = 6000
REPLY_TOKENS = 3000


@dataclass(frozen=True, slots=True)
class Mistake:
    case: Case
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Diagnosis:
    request: str
    text: str


@dataclass(frozen=True, slots=True)
class Patch:
    request: str
    reply: str
    prompt: str
    notes: tuple[str, ...]


class Editor:
    """Building it checks both templates."""

    def __init__(self, config: RepairConfig, chat: ChatModel) -> None:
        self._chat = chat
        self._diagnose = Template(config.enhancement_prompt_diagnose or own_prompt("diagnose"))
        self._patch = Template(config.enhancement_prompt_patch or own_prompt("patch"))
        traces, analysis = "dump_failure_traces", "dump_failure_mode_analysis"
        self._diagnose.check(
            ["dump_prompt", "rendered_prompt", traces], "the diagnose prompt", [traces]
        )
        for needed in ("dump_prompt", analysis):
            known = ["dump_prompt", "filled_in", "rejected_patches", analysis]
            self._patch.check(known, "the patch prompt", [needed])

    async def diagnose(self, prompt: str, rendered: str, mistakes: Sequence[Mistake]) -> Diagnosis:
        """`rendered` is the prompt's instructions with their placeholders filled, if known."""
        traces = (f"Mistake {n}\n{_trace(mistake)}" for n, mistake in enumerate(mistakes, 1))
        system, user = self._diagnose.render(
            {
                "dump_prompt": fenced(prompt),
                "rendered_prompt": fenced(rendered or prompt),
                "dump_failure_traces": "\n\n".join(traces),
            }
        )
        request = Request(
            system=system,
            user=user,
            stage="diagnose",
            max_tokens=REPLY_TOKENS,
            expected_tokens=600,
            stand_in="...",
        )
        reply = await self._chat.ask(request, _read_diagnosis)
        return Diagnosis(f"{system}\n\n{user}".strip(), reply.value)

    async def patch(
        self, prompt: str, rendered: str, diagnosis: Diagnosis, rejected: Sequence[str]
    ) -> Patch:
        filled = rendered and f"Its instructions, with the names filled in:\n{fenced(rendered)}"
        tried = "\n".join(["Earlier changes that were not kept:", *(f"- {x}" for x in rejected)])
        system, user = self._patch.render(
            {
                "dump_prompt": fenced(prompt),
                "filled_in": filled,
                "dump_failure_mode_analysis": fenced(diagnosis.text),
                "rejected_patches": tried if rejected else "",
            }
        )

        def read(reply: str) -> Patch:
            revised = text_under("revised_prompt", reply)
            notes = json_object(reply, "revised_prompt").get("patch_notes")
            listed = texts_of(notes if isinstance(notes, list) else [notes])
            return Patch(f"{system}\n\n{user}".strip(), reply, f"{revised}\n", tuple(listed))

        length = estimate_tokens(prompt)
        request = Request(
            system=system,
            user=user,
            stage="patch",
            max_tokens=2 * length + REPLY_TOKENS,
            expected_tokens=length + 400,
            stand_in=json.dumps({"revised_prompt": f"{'A rule. ' * 80}\n{prompt}"}),
        )
        return (await self._chat.ask(request, read)).value


def _trace(mistake: Mistake) -> str:
    exchange, verdict, half = mistake.case.exchange, mistake.verdict, LONGEST_TRACE // 2
    if len(answer := exchange.answer) > LONGEST_TRACE:
        exchange = replace(exchange, answer=f"{answer[:half]} [...] {answer[-half:]}")
    odds = sorted((verdict.probabilities or {}).items(), key=lambda entry: -entry[1])[:3]
    notes = {
        "The model's label": verdict.label,
        "Its odds": ", ".join(f"{label} {share:.0%}" for label, share in odds),
        "Its explanation": verdict.explanation,
        "Expected": " or ".join(dict.fromkeys(mistake.case.gold.labels)),
    }
    return exchange_block(exchange, notes)


def _read_diagnosis(reply: str) -> str:
    """Only the patching model and people read a diagnosis, so prose will do as well as JSON."""
    if not (text := text_of(without_thinking(reply))):
        raise UnreadableReply("the reply is empty")
    values = json_values(text)
    if len(values) == 1 and isinstance(values[0], dict):
        return text_of(json.dumps(values[0], indent=1, ensure_ascii=False)) or text
    return text
