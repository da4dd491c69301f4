"""A model's reason for each mined example, and its guide to each confused pair of labels."""

from collections.abc import Awaitable, Sequence
from itertools import zip_longest

from straightanswer.core.taxonomy import Taxonomy
from straightanswer.learning.asking import each_or_failure, exchange_block, own_prompt, text_under
from straightanswer.learning.mining.choice import Candidates, Judged, Pair, guide_pairs
from straightanswer.llm.chat import CallFailed, ChatModel, Request
from straightanswer.methods.prompting.blocks import definitions_block
from straightanswer.methods.prompting.library import Guide, Library
from straightanswer.methods.prompting.replies import object_schema
from straightanswer.methods.prompting.template import Template

ERRORS_PER_GUIDE = 6


async def explained(
    chosen: Sequence[Judged], candidates: Candidates, chat: ChatModel, taxonomy: Taxonomy
) -> tuple[Library, list[CallFailed]]:
    """Return the library with what was written, and the failure of each text that was not."""
    definitions = {"taxonomy": definitions_block(taxonomy)}

    async def write(kind: str, **values: str) -> str:
        system, user = Template(own_prompt(kind)).render(values, definitions)
        request = Request(
            system=system,
            user=user,
            stage=kind,
            schema=object_schema(**{kind: {"type": "string"}}),
            max_tokens=500,
            expected_tokens=80,
            stand_in=f'{{"{kind}": "..."}}',
        )
        return (await chat.ask(request, lambda reply: text_under(kind, reply))).value

    def guide(pair: Pair) -> Awaitable[str]:
        ranked = candidates.ranked
        both_ways = zip_longest(ranked[pair], ranked[pair[1], pair[0]])
        errors = [each for turn in both_ways for each in turn if each][:ERRORS_PER_GUIDE]
        return write("guide", pair=" and ".join(pair), cases="\n\n".join(map(_shown, errors)))

    pairs = guide_pairs(candidates, chosen)
    texts = await each_or_failure(
        [*(write("reason", case=_shown(each)) for each in chosen), *map(guide, pairs)]
    )
    examples = (
        each.as_example().model_copy(update={"reason": text} if isinstance(text, str) else {})
        for each, text in zip(chosen, texts, strict=False)
    )
    guides = (
        Guide(labels=pair, text=text)
        for pair, text in zip(pairs, texts[len(chosen) :], strict=True)
        if isinstance(text, str)
    )
    failures = [text for text in texts if isinstance(text, CallFailed)]
    return Library(tuple(examples), tuple(guides)), failures


def _shown(judged: Judged) -> str:
    mistake = None if judged.right else judged.predicted
    notes = {"Coders' label": judged.case.label, "Mistaken for": mistake}
    return exchange_block(judged.case.exchange, notes)
