"""Speakers' names: what one looks like, and which spellings are the same person."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from straightanswer.reading.dialogue.patterns import word_set
from straightanswer.reading.dialogue.times import first_date

JOB = re.compile(
    r"\b(?:analysts?|officer|president|director|chair(?:man|woman)?|executives?|relations|founder|"
    r"head|manager|partner|research|securities|capital|bank|division|group|treasurer|"
    r"ceo|cfo|coo|cto|[es]?vp|ir|inc|llc|ltd|corp|plc)\b",
    re.I,
)
_TITLE_STARTS = re.compile(r" ?[(\[]|, | ?--+ ?| [-–|] | ?— ?")
_OFFICE_HOLDER = re.compile(
    r"(The (?!.*Speaker)[^()]{4,120}) \(([A-Z][\w.'’-]*(?: [A-Z][\w.'’-]*){1,3})\)"
)
_BRACKETS = re.compile(r"[(\[][^()\[\]]*[)\]]")
_NAME_WORD = re.compile(r"[\w#][\w.'’&/@#-]*")
_PARTICLES = word_set(
    "of the for and de del della da di du la le van von der den al el bin ibn & to"
)
_GENDERED = word_set("mr mrs ms miss madam sir dame lord lady baroness")
HONORIFICS = _GENDERED | word_set(
    "the dr prof professor hon right rt senator sen representative rep congressman congresswoman "
    "chair chairman chairwoman vice acting secretary president prime minister governor gov "
    "general gen admiral ambassador judge justice mayor director administrator commissioner "
    "chancellor premier major lieutenant brigadier colonel"
)
# Words that stand before a colon or alone on a line, and are nobody's name.
_NOT_NAMES = word_set(
    "about abstract agenda also and answers attendees author background but call category "
    "characters company contact contents copyright date dated disclaimer duration email event "
    "examination example exhibit fax file finally first fourth from here however http https image "
    "interviewees interviewers issue it key keywords language length location look media my no "
    "note notes now number ok okay one page part participants persons phone photo place point "
    "posted prepared present presentation published quarter questions quote re read recorded "
    "related remarks scraped second section see session so source speakers subject subjects "
    "summary tags tel thank thanks that third this three ticker time title today topic topics "
    "transcriber transcript transcription two update updated url venue watch we well what when "
    "where who why yeah yes you applause laughter laughs inaudible crosstalk overtalk music pause "
    "silence presiding continuing question-and-answer q&a end begin members witnesses"
)
_HEADING_WORDS = word_set("instructions participants transcript session section remarks")
_ABBREVIATIONS = {
    "sec": "secretary",
    "sen": "senator",
    "rep": "representative",
    "gov": "governor",
    "gen": "general",
    "prof": "professor",
    "amb": "ambassador",
    "pres": "president",
    "maj": "major",
    "lt": "lieutenant",
    "brig": "brigadier",
    "col": "colonel",
    "adm": "admiral",
}
# In a hearing, "Chairman Okafor" is also "Mr. Okafor". A senator is never "Mr.".
_ALSO_MISTER = word_set("chair chairman chairwoman secretary governor ambassador")
_MANNER = re.compile(
    r"\s*[(\[](?:[^()\[\]]*(?:voice|camera|phone|interpret|translat|cont|video"
    r"|presid)[^()\[\]]*)[)\]]",
    re.I,
)
# "Spokesman" is not short for "Deputy Spokesman".
_SECONDS = word_set("deputy vice assistant associate under shadow former")
_OFFICE = re.compile(r"spokes\w+|commissioner|leader|chief|counsel|manager|editor|coach")
_SAME_AS = {"a": "the witness", "answer": "a", "chair": "the chair", "chairman": "the chairman"}


@dataclass(frozen=True, slots=True)
class Name:
    """A label split into the name itself and the job, seat or remark after it."""

    base: str
    title: str = ""
    # Not capitalised as a name is, like a meeting's user name.
    loose: bool = False

    @property
    def words(self) -> tuple[str, ...]:
        return words_of(self.base)

    @property
    def in_capitals(self) -> bool:
        return sum(map(str.islower, self.base)) <= 2 < sum(map(str.isupper, self.base))


def words_of(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+(?:['-][^\W_]+)*", name.casefold().replace("’", "'")))


def split_name(written: str) -> Name:
    """Split any speaker's label at the start of its title."""
    # Hansard writes "The Minister for Harbours (Ada Okafor)" the first time, and then the name.
    if holder := _OFFICE_HOLDER.fullmatch(written):
        return Name(holder[2], f", {holder[1].lower().title()}")
    start = _TITLE_STARTS.search(written, 1)
    if not start:
        return Name(written)
    base, title = written[: start.start()], written[start.start() :]
    # "Okafor, Ada" is how Teams writes a name.
    surname_first = re.match(r", [A-Z][a-z-]+(?: [A-Z]\.?)?(?= \(|$)", title)
    if surname_first and " " not in base and not JOB.search(title):
        return Name(base + surname_first[0], title[surname_first.end() :])
    return Name(base, title)


def parse_name(written: str) -> Name | None:
    """Return the name in a label, or None if these words cannot be one."""
    name = split_name(written)
    words = name.base.replace(", ", " ").split()
    if (
        not 0 < len(words) <= 7
        or not all(map(_NAME_WORD.fullmatch, words))
        or not words[0][0].isalpha()
    ):
        return None
    first, last = words[0].casefold().rstrip("."), words[-1].casefold()
    if (first in _NOT_NAMES and last not in HONORIFICS) or last in _HEADING_WORDS:
        return None
    if last.isdigit() and first_date(written):
        return None
    # A full stop after a whole word ends a sentence.
    if any(word[-1] == "." and len(word) > 5 and word.count(".") == 1 for word in words):
        return None
    title = _BRACKETS.sub("", name.title).split()
    if sum(word[0].islower() and word not in _PARTICLES for word in title) > (
        len(title) / 2 if JOB.search(name.title) else 0
    ):
        return None
    surname = len(words) == 2 and words[0] in ("de", "van", "von", "al")
    loose = (words[0][0].islower() and not surname) or any(
        word[0].islower() and word not in _PARTICLES for word in words
    )
    return None if loose and len(words) > 3 else Name(name.base, name.title, loose)


def merge_names(labels: Sequence[str]) -> dict[str, str]:
    """Map each label, given in speaking order, to the one name that its speaker goes by."""
    counts = Counter(labels)
    keys = _keys(list(counts))
    follows = set(pairwise(keys[label] for label in labels))

    def converse(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
        # A host's label is repeated in short after a clip, so one such meeting proves nothing.
        meetings = ((one, other) in follows) + ((other, one) in follows)
        return meetings > (0 if one[0] in HONORIFICS else 1)

    turns: Counter[tuple[str, ...]] = Counter()
    for label, count in counts.items():
        turns[keys[label]] += count
    by_word, short_forms = defaultdict(list), _short_forms(keys)
    for key in turns:
        for word in set(key) - HONORIFICS:
            by_word[word].append(key)
    busiest = [key for key, _ in turns.most_common(5)]
    same = {}
    for key in turns:
        # A word that dozens of labels share, such as "speaker", identifies no one.
        sharing = by_word[next((word for word in key if word not in HONORIFICS), "")]
        fuller = [other for other in sharing[:30] if _is_short_for(key, other)]
        fuller = [one for one in fuller if not any(_is_short_for(one, other) for other in fuller)]
        fuller = fuller or [
            other for other in busiest if turns[other] >= 5 * turns[key] and _is_typo(key, other)
        ]
        fuller = fuller or short_forms[key]
        if len(fuller) == 1 and not converse(key, fuller[0]):
            same[key] = fuller[0]
        elif (standard := words_of(_SAME_AS.get(" ".join(key), ""))) in turns and standard:
            same[key] = standard
    people = defaultdict(list)
    for label in counts:
        key = same.get(keys[label], keys[label])
        people[same.get(key, key)].append(label)
    names: dict[str, str] = {}
    for key, forms in people.items():
        names |= dict.fromkeys(
            forms, _shown([form for form in forms if keys[form] == key] or forms, counts)
        )
    # Two people must not end up under one name.
    shared = Counter(names[forms[0]] for forms in people.values())
    for forms in people.values():
        if shared[names[forms[0]]] > 1:
            names |= dict.fromkeys(forms, forms[0])
    return names


def _keys(labels: list[str]) -> dict[str, tuple[str, ...]]:
    """Reduce labels to the words that tell people apart."""
    names = {label: split_name(_MANNER.sub("", label) or label) for label in labels}
    titles = defaultdict(set)
    for name in names.values():
        titles[name.words].add(name.title)
    keys = {}
    for label, name in names.items():
        words = tuple(_ABBREVIATIONS.get(word, word) for word in name.words) or (label,)
        if len(words) > 2:
            words = (words[0], *(word for word in words[1:-1] if len(word) > 1), words[-1])
        # "Sam (Acme)" and "Sam (Birch)" are two people.
        namesakes = len(titles[name.words] - {""}) > 1 and (len(words) == 1 or "analyst" in words)
        keys[label] = words + words_of(name.title) if namesakes else words
    return keys


def _short_forms(
    keys: dict[str, tuple[str, ...]],
) -> defaultdict[tuple[str, ...], list[tuple[str, ...]]]:
    """Index people by their initials and by their office: "ADA OKAFOR, TREASURER"."""
    people: defaultdict[tuple[str, ...], list[tuple[str, ...]]] = defaultdict(list)
    for label, key in keys.items():
        own = [word for word in key if word not in HONORIFICS]
        for form in (("".join(word[0] for word in own),), words_of(split_name(label).title)):
            if len(own) > 1 and key not in people[form][-2:]:
                people[form].append(key)
    return people


def _is_short_for(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    own = [word for word in short if word not in HONORIFICS]
    other = [word for word in full if word not in HONORIFICS]
    if not own or len(own[0]) < 2 or len(short) > len(full) or short == full or full[-1].isdigit():
        return False
    if full[-len(short) - 1 :][0] in _SECONDS and _OFFICE.fullmatch(short[-1]):
        return False
    ranks, other_ranks = set(short) & HONORIFICS, set(full) & HONORIFICS
    if own == other and ranks and ranks <= _GENDERED and other_ranks & _ALSO_MISTER:
        return True
    if ranks and other_ranks and not ranks <= other_ranks:
        return False
    if own == other:
        return len(short) < len(full)
    # The surname is last, except in "Mr. Okafor of Ohio".
    surname = other[other.index("of") - 1] if "of" in other[1:] else other[-1]
    return len(own) == 1 and (own[0] == surname or (own[0] == other[0] and not ranks))


def _is_typo(rare: tuple[str, ...], common: tuple[str, ...]) -> bool:
    first, second = " ".join(rare), " ".join(common)
    if (
        re.search(r"\d|\b\w$", first)
        or set(rare) & _GENDERED != set(common) & _GENDERED
        or abs(len(first) - len(second)) > 2
    ):
        return False
    return SequenceMatcher(None, first, second).ratio() >= 0.87


def _shown(forms: list[str], counts: Counter[str]) -> str:
    """Choose the name to show. Brackets stay only where they are always part of it."""
    label = max(forms, key=lambda form: counts[form])
    name = split_name(label)
    always = (
        len(forms) == 1 and re.fullmatch(r" \(\w{1,20}\)", name.title) and not _MANNER.search(label)
    )
    return label if always else name.base
