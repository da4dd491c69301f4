"""Getting each item its line, through as many packs as that takes, and never paying twice.

An item's entry in the store is one of:

- `{"verdict": ...}`: its line was read;
- `{"pack": key, "limit": n}`: it is in a pack whose reply has not been split yet;
- `{"limit": n}`: its line was missing or unsound, so it goes into a pack of at most n.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from straightanswer.core.exchange import Exchange, text_hash
from straightanswer.core.verdict import Verdict
from straightanswer.llm.chat import (
    CallFailed,
    CallPending,
    ChatModel,
    ContextOverflow,
    NeverReadable,
    NotStored,
    UnreadableReply,
)
from straightanswer.methods.packing.codes import Line
from straightanswer.methods.packing.packs import Members, Pack, by_answer, divide
from straightanswer.methods.packing.prompt import PackedPrompt
from straightanswer.store.calls import link_calls
from straightanswer.store.entries import Entries
from straightanswer.store.records import to_plain, verdict_from

Entry = dict[str, Any]
# Token counts are estimates, and the reply needs room too.
USABLE_CONTEXT = 0.8


class Packer:
    def __init__(
        self,
        chat: ChatModel,
        prompt: PackedPrompt,
        entries: Entries,
        size: int,
        context_tokens: int,
    ) -> None:
        self.chat = chat
        self.prompt = prompt
        self.entries = entries
        self.size = size
        self.room = int(context_tokens * USABLE_CONTEXT) - prompt.tokens

    async def ask(self, exchanges: Sequence[Exchange]) -> list[Verdict | None]:
        """Return verdicts that hold a raw distribution but no labels yet.

        None stands for an item that had no sound line even in a pack of its own.
        """
        keys = [self._key(exchange) for exchange in exchanges]
        members = dict(zip(keys, exchanges, strict=True))
        known = self.entries.get(list(members))
        self._keep_whole_packs(known)
        open_packs = self.entries.get(list({e["pack"] for e in known.values() if "pack" in e}))
        for key, stored in open_packs.items():
            pack = Pack(**stored)
            # Asking afresh could send the text of an item that is no longer in the input.
            known |= await self._settle(pack, key, stored_only=True)
        outcomes = await self._advance(members, known)
        return [outcomes[key] for key in keys]

    def _keep_whole_packs(self, known: dict[str, Entry]) -> None:
        """Count an earlier call as this run's too, unless it holds text that this run does not."""
        steps = [entry["verdict"]["steps"][0] for entry in known.values() if "verdict" in entry]
        members = Counter((step["call"], step["name"], step["details"]["pack"]) for step in steps)
        if run_id := self.entries.run_id:
            whole = [
                (call, run_id, stage) for (call, stage, size), n in members.items() if n == size
            ]
            link_calls(self.entries.store, whole)

    def _key(self, exchange: Exchange) -> str:
        texts = (exchange.question, exchange.answer, exchange.sub_question)
        return text_hash(self.chat.identity, self.prompt.identity, *texts)

    async def _advance(
        self, members: Members, known: dict[str, Entry]
    ) -> dict[str, Verdict | None]:
        outcomes: dict[str, Verdict | None] = {}
        by_limit: dict[int, Members] = defaultdict(dict)
        for key, exchange in members.items():
            entry = known.get(key, {})
            if "verdict" in entry:
                outcomes[key] = verdict_from(entry["verdict"])
            elif limit := min(entry.get("limit", self.size), self.size):
                by_limit[limit][key] = exchange
            else:
                outcomes[key] = None
        packs = [
            self._send(groups, limit)
            for limit, waiting in by_limit.items()
            for groups in divide(self._in_order(by_answer(waiting)), limit, self.room)
        ]
        for settled in await asyncio.gather(*packs):
            outcomes |= settled
        return outcomes

    def _in_order(self, groups: list[Members]) -> list[Members]:
        # A key is a hash that covers the sample number, so it shuffles each sample differently.
        return sorted(groups, key=min) if self.prompt.sample else groups

    async def _send(self, groups: list[Members], limit: int) -> dict[str, Verdict | None]:
        members = {key: exchange for group in groups for key, exchange in group.items()}
        try:
            pack = await self.prompt.write(groups)
        except CallFailed as failure:
            return dict.fromkeys(members, Verdict.failed(str(failure)))
        key = text_hash("pack", pack.system, pack.user, *members)
        waiting = {member: {"pack": key, "limit": limit} for member in members}
        self.entries.put({key: pack, **waiting})
        return await self._advance(members, await self._settle(pack, key))

    async def _settle(self, pack: Pack, key: str, stored_only: bool = False) -> dict[str, Entry]:
        """Split a pack's reply into its members' entries."""
        size, keys = len(pack.members), [member for member, _ in pack.members.values()]
        request = replace(self.prompt.request(pack), stored_only=stored_only)
        try:
            reply = await self.chat.ask(request, lambda text: self._read(text, pack))
        except NotStored:
            return {}
        except CallPending:
            return _for_now(keys, Verdict.pending())
        except ContextOverflow as overflow:
            if size == 1:
                return _for_now(keys, Verdict.failed(str(overflow)))
            settled = {member: {"limit": size // 2} for member in keys}
        except NeverReadable:
            settled = {member: {"limit": _much_smaller(size)} for member in keys}
        except CallFailed as failure:
            return _for_now(keys, Verdict.failed(str(failure)))
        else:
            settled = {}
            for place, (name, (member, spans)) in enumerate(pack.members.items(), 1):
                if (line := reply.value.get(name)) is None:
                    settled[member] = {"limit": size // 2}
                    continue
                step = reply.step(share=1 / size, raw=line.distribution, place=place, pack=size)
                span = spans[line.sentence - 1] if line.sentence else None
                verdict = Verdict(evidence=span, explanation=line.explanation, steps=(step,))
                settled[member] = {"verdict": to_plain(verdict)}
        # A member that has since been through another pack keeps what it got there.
        current = self.entries.get(keys) if stored_only else {}
        settled = {
            m: e for m, e in settled.items() if current.get(m, {"pack": key}).get("pack") == key
        }
        self.entries.put(settled)
        return settled

    def _read(self, text: str, pack: Pack) -> dict[str, Line]:
        sentences = {name: len(spans) for name, (_, spans) in pack.members.items()}
        if lines := self.prompt.codes.read(text, sentences):
            return lines
        raise UnreadableReply("the reply has no line in the packed format")


def _much_smaller(size: int) -> int:
    return max(size // 5, 1) if size > 1 else 0


def _for_now(keys: list[str], verdict: Verdict) -> dict[str, Entry]:
    """An outcome that is not stored, so that the next run tries again."""
    return {key: {"verdict": to_plain(verdict)} for key in keys}
