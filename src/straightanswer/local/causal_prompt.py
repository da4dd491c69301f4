"""What a fine-tuned chat model reads and writes, the same in training and in use."""

from string import ascii_uppercase, digits
from typing import Any

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.core.taxonomy import Taxonomy

# A label's code is one token, so that one step of the model gives every label's probability.
CODES = digits + ascii_uppercase
LABEL_LINE = "\nLabel: "
HEADINGS = ("Turn:", "\nSub-question:", "\nAnswer:")
REASON_TOKENS = 256
FEWEST_TEXT_TOKENS = 32
_MOST_CHARACTERS_PER_TOKEN = 12
_USER, _REPLY = "\ue000", "\ue001"


def codes_of(taxonomy: Taxonomy) -> dict[str, str]:
    if len(taxonomy.labels) > len(CODES):
        raise InputError(f"A chat model can learn {len(CODES)} labels at most. Use `train`.")
    return dict(zip(taxonomy.labels, CODES, strict=False))


def system_text(taxonomy: Taxonomy, reasons: bool) -> str:
    order = "Say why, then give the label's code." if reasons else "Give only the label's code."
    legend = (f"{code} {label}" for label, code in codes_of(taxonomy).items())
    return "\n".join([f"How does the answer treat the sub-question? {order}", *legend])


def user_text(question: str, sub_question: str, answer: str) -> str:
    parts = zip(HEADINGS, (question, sub_question, answer), strict=True)
    return "".join(f"{heading} {_flat(text)}" for heading, text in parts)


def reply_text(label: str, taxonomy: Taxonomy, reason: str | None = None) -> str:
    code = codes_of(taxonomy)[label]
    return f"{_flat(reason)}{LABEL_LINE}{code} {label}" if reason else code


class Prompts:
    """Token ids of prompts and replies, within `max_length`."""

    def __init__(self, tokenizer: Any, taxonomy: Taxonomy, reasons: bool, max_length: int) -> None:
        self._tokenizer, self._taxonomy = tokenizer, taxonomy
        name = tokenizer.name_or_path
        if not tokenizer.chat_template:
            raise InputError(f"{name} has no chat template. Name an instruction-tuned model.")
        messages = [
            {"role": "system", "content": system_text(taxonomy, reasons)},
            {"role": "user", "content": _USER},
        ]
        asked = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        answered = tokenizer.apply_chat_template(
            [*messages, {"role": "assistant", "content": _REPLY}], tokenize=False
        )
        self._opening, self._closing, self._end = (
            tokenizer.encode(part, add_special_tokens=False)
            for part in (*asked.split(_USER), answered.partition(_REPLY)[2].strip())
        )
        self.codes: list[int] = tokenizer.convert_tokens_to_ids([*codes_of(taxonomy).values()])
        if None in self.codes or tokenizer.unk_token_id in self.codes:
            raise InputError(f"{name} has no single token for each digit.")
        self._headings = list(map(self._encode, HEADINGS))
        longest = max(len(self._encode(f"{LABEL_LINE}0 {x}")) for x in taxonomy.labels)
        frame = sum(map(len, (self._opening, self._closing, self._end, *self._headings)))
        self._room = max_length - frame - (REASON_TOKENS + longest if reasons else 1)
        if self._room < FEWEST_TEXT_TOKENS:
            fewest = max_length - self._room + FEWEST_TEXT_TOKENS
            raise InputError(f"max-length: this prompt needs {fewest} tokens or more.")

    def prompt(self, exchange: Exchange) -> list[int]:
        """What does not fit is cut from the start of the turn and the end of the answer."""
        room, most = self._room, self._room * _MOST_CHARACTERS_PER_TOKEN
        turn, asked, answer = (
            self._encode(f" {text}")
            for text in (
                _flat(exchange.question)[-most:],
                _flat(exchange.sub_question)[:most],
                _flat(exchange.answer)[:most],
            )
        )
        asked = asked[: max(room // 3, room - len(turn) - len(answer))]
        left = room - len(asked)
        answer = answer[: left - min(len(turn), left // 4)]
        turn = turn[max(0, len(turn) - left + len(answer)) :]
        parts = zip(self._headings, (turn, asked, answer), strict=True)
        return [*self._opening, *(t for head, text in parts for t in head + text), *self._closing]

    def before_code(self, reason: str) -> list[int]:
        return self._encode(_flat(reason))[:REASON_TOKENS] + self._encode(LABEL_LINE)

    def reply(self, label: str, reason: str | None = None) -> list[int]:
        code = self.codes[self._taxonomy.labels.index(label)]
        if reason is None:
            return [code, *self._end]
        return [*self.before_code(reason), code, *self._encode(f" {label}"), *self._end]

    def _encode(self, text: str) -> list[int]:
        # A literal "<|im_end|>" in a transcript is text like any other.
        return list(
            self._tokenizer.encode(
                text, add_special_tokens=False, split_special_tokens=True, verbose=False
            )
        )


def _flat(text: str) -> str:
    """Keep a text on one line, so that none can pose as a heading."""
    return " ".join(text.encode(errors="replace").decode().split())
