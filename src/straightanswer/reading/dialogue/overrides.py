"""Match the names that a user gives for respondents and askers to a transcript's speakers."""

from collections.abc import Iterable, Mapping, Sequence

from straightanswer.core.errors import InputError
from straightanswer.reading.dialogue.names import HONORIFICS, split_name, words_of
from straightanswer.reading.dialogue.records import Role

_MOST_LISTED = 12


def chosen_roles(
    respondents: Sequence[str],
    askers: Sequence[str],
    labels: Mapping[str, list[str]],
    notes: list[str],
) -> dict[str, Role]:
    """Return the roles that the user fixed. Of several files, each may hold only some names."""
    chosen: dict[str, Role] = {}
    wanted: dict[Role, Sequence[str]] = {"respondent": respondents, "asker": askers}
    for role, names in wanted.items():
        found = {name: _speaker_called(name, labels) for name in names}
        unknown = [name for name, speaker in found.items() if speaker is None]
        if role == "respondent" and unknown and len(unknown) == len(found):
            raise InputError(
                f"no speaker is called {listed(unknown)}. The speakers are {listed(labels)}."
            )
        if unknown:
            notes.append(f"--{role}: no speaker here is called {listed(unknown)}.")
        for speaker in filter(None, found.values()):
            if chosen.setdefault(speaker, role) != role:
                raise InputError(f"{speaker} cannot be both respondent and asker. Choose one.")
    return chosen


def listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _MOST_LISTED
    return ", ".join(distinct[:_MOST_LISTED]) + f" and {more} more" * (more > 0)


def _speaker_called(name: str, labels: Mapping[str, list[str]]) -> str | None:
    """Try the exact name, then any of a speaker's labels, then part of a name."""
    if name in labels:
        return name
    words = words_of(name)
    own = set(words) - HONORIFICS
    matches: list[list[str]] = [[], [], []]
    for speaker, written in labels.items():
        known = set(words_of(speaker))
        if any(words in (words_of(label), split_name(label).words) for label in written):
            matches[0].append(speaker)
        elif words and known.issuperset(words):
            matches[1].append(speaker)
        # "Ada Okafor" means "MS. OKAFOR", and "Dr. Okafor" means "Ada Okafor".
        elif own and (bare := known - HONORIFICS) and (bare <= own or own <= bare):
            matches[2].append(speaker)
    best = next(filter(None, matches), [])
    if len(best) > 1:
        raise InputError(f"'{name}' could be any of {listed(best)}. Give the name in full.")
    return best[0] if best else None
