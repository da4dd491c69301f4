"""The request for a pack: instructions once, then the items."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange, text_hash
from straightanswer.llm.chat import Request, estimate_tokens
from straightanswer.methods.base import Context
from straightanswer.methods.packing.codes import Codes
from straightanswer.methods.packing.packs import Members, Pack, write_pack
from straightanswer.methods.prompting.blocks import examples_block, guides_block
from straightanswer.methods.prompting.library import BUNDLED, Example, Library, pick
from straightanswer.methods.prompting.retrieval import retriever_for
from straightanswer.methods.prompting.settings import PromptedSettings
from straightanswer.methods.prompting.template import Template

GUIDE = BUNDLED.with_suffix(".packed.txt")
DEFAULT_EXAMPLES = 0
LINE_TOKENS, EXPLANATION_TOKENS = 18, 30

FORMAT = """\
Write one line per id, in order, and nothing else:
ID sN LabelPERCENT LabelPERCENT ...{tail}
N is the number of the one sentence that best shows your judgement, or 0 if none bears on the \
thing asked. Coders disagree, so give the percentage of them who would choose each label: at most \
four labels, likeliest first, adding up to 100. For example:
a1 s2 {first}75 {second}25{example_tail}"""


class PackedPrompt:
    def __init__(
        self,
        settings: PromptedSettings,
        context: Context,
        examples: int | None,
        explain: bool,
        sample: int,
    ) -> None:
        taxonomy, model = context.taxonomy, settings.model
        if model.response_format or model.pattern:
            raise InputError("packed has its own reply format: drop response-format and pattern.")
        self.codes = Codes(taxonomy)
        self.sample = sample
        self._line_tokens = LINE_TOKENS + EXPLANATION_TOKENS * explain
        self._template = Template(settings.prompt_text())
        library = Library.load(settings.library, taxonomy)
        guide = GUIDE.read_text(encoding="utf-8").strip() if taxonomy.has_default_labels else ""
        if settings.library and library.guides != Library.load(None, taxonomy).guides:
            guide = f"{guide}\n\n{guides_block(library.guides)}".strip()
        if examples is None and not settings.library and taxonomy.has_default_labels:
            examples = DEFAULT_EXAMPLES
        self._pool = library.anchors(taxonomy.labels) + library.boundaries(taxonomy.labels)
        self._examples = examples
        first, second, *_ = self.codes.of.values()
        self._fixed = {
            "taxonomy": "\n".join(
                f"- {self.codes.of[c.name]}: {' '.join(c.description.split()) or c.name}"
                for c in taxonomy.categories
            ),
            "guide": guide,
            "response_format": FORMAT.format(
                first=first,
                second=second,
                tail=" | REASON" * explain,
                example_tail=" | One short sentence that says why." * explain,
            ),
        }
        self._template.check([*self._fixed, "examples", "items"], "packed prompt", needs=["items"])
        self._retriever = retriever_for(model, context)

        instructions = "".join(self._render("", pick(self._pool, examples)))
        self.tokens = estimate_tokens(instructions)
        # What an item's result depends on, besides the model and the item itself.
        self.identity = text_hash(instructions, repr(model.retrieval), str(sample))

    async def write(self, groups: list[Members]) -> Pack:
        exchanges = [exchange for group in groups for exchange in group.values()]
        pack = write_pack(groups, await self._retrieved(exchanges))
        system, user = self._render(pack.user, pick(self._pool, self._examples, *exchanges))
        return replace(pack, system=system, user=user)

    def request(self, pack: Pack) -> Request:
        code = next(iter(self.codes.of.values()))
        expected = self._line_tokens * len(pack.members)
        return Request(
            system=pack.system,
            user=pack.user,
            stage="packed",
            sample=self.sample,
            max_tokens=2 * expected + 100,
            expected_tokens=expected,
            readings=1,
            stand_in="\n".join(f"{name} s0 {code}100" for name in pack.members),
        )

    def _render(self, items: str, examples: list[Example]) -> tuple[str, str]:
        fixed = self._fixed | {"examples": self._shown(examples)}
        return self._template.render({"items": items}, fixed)

    async def _retrieved(self, exchanges: Sequence[Exchange]) -> str:
        if not (retriever := self._retriever):
            return ""
        similar = await asyncio.gather(*map(retriever.similarities, exchanges))
        found = [sorted(cosines, key=cosines.__getitem__, reverse=True) for cosines in similar]
        # Items take turns, nearest first, until the pack has as many examples as one item would.
        ranked = dict.fromkeys(example for rank in zip(*found, strict=False) for example in rank)
        most = max(len(exchanges), *map(len, found))
        shown = self._shown(pick(ranked, most, *exchanges))
        return f"{shown}\n\nNow the blocks to code." if shown else ""

    def _shown(self, examples: list[Example]) -> str:
        code = self.codes.of
        return examples_block(
            e.model_copy(
                update={"label": code[e.label], "confused_as": code.get(e.confused_as or "")}
            )
            for e in examples
        )
