"""Cutting a large, cased SentencePiece vocabulary down to a small, uncased one of word pieces."""

import json

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

MOST_PIECES = 40_000
_SPECIAL = ("[PAD]", "[CLS]", "[SEP]", "[UNK]")
_WORD_START, _INSIDE_WORD = "▁", "##"
# Word pieces split at an apostrophe, so these stand alone where SentencePiece has them inside.
_CONTRACTIONS = ("s", "t", "re", "ve", "ll", "m", "d")


def uncased(tokenizer: Tokenizer) -> tuple[Tokenizer, list[int]]:
    """Return the new tokenizer, and for each of its pieces the old one whose vector it takes.

    That is the piece's commonest spelling, so "obama" is read as "Obama" and "The" as "the".
    """
    normaliser = normalizers.BertNormalizer(lowercase=True)
    scored = json.loads(tokenizer.to_str())["model"]["vocab"]
    rows = {piece: row for row, (piece, _) in enumerate(scored) if piece in _SPECIAL}
    for row in sorted(range(len(scored)), key=lambda row: -scored[row][1]):
        piece = scored[row][0]
        text = normaliser.normalize_str(piece.removeprefix(_WORD_START))
        if text.isascii() and text.isalnum():
            name = text if piece.startswith(_WORD_START) else _INSIDE_WORD + text
        elif len(text) == 1 and not text.isalnum():
            name = text
        else:
            continue
        # Single characters are all kept, or a word that needs one would be unknown as a whole.
        if len(rows) < MOST_PIECES or len(text) == 1:
            rows.setdefault(name, row)
    rows |= {end: rows[_INSIDE_WORD + end] for end in _CONTRACTIONS if _INSIDE_WORD + end in rows}

    numbers = {name: number for number, name in enumerate(rows)}
    result = Tokenizer(models.WordPiece(numbers, unk_token="[UNK]"))
    result.normalizer = normaliser
    result.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return result, list(rows.values())
