"""A broadcast's stage directions: played clips, breaks and cross-talk."""

import re

from straightanswer.reading.dialogue.records import Line

# An oral history's "[Begin Tape 1, Side A]" is no clip, so no number may follow.
_CLIP = r"\w* (?:of )?(?:video|audio|clip|tape|vt)(?![^()\[\]]{0,20}(?:\d|side|one|two))"
CLIP_STARTS = re.compile(rf"[(\[](?:begin|start){_CLIP}", re.I)
CLIP_ENDS = re.compile(rf"[(\[]end{_CLIP}", re.I)
# Radio marks only a clip's start, and the next speaker is the one recorded.
SOUNDBITE = re.compile(
    r"\(SOUNDBITE OF (?:ARCHIVED|TV SHOW|FILM|SPEECH|PRESS CONFERENCE|NEWS CONFERENCE|VIDEO|AD\b)"
)
BREAK = re.compile(r"[(\[](?:commercial(?: break)?|announcements|newsbreak)[)\]]", re.I)
CROSSTALK = re.compile(
    r"[(\[](?:over ?talk|cross[- ]?talk|overlapping|talking over|speaking (?:over|simult)"
    r"|simultaneous|interpos)",
    re.I,
)
_CUE = re.compile(r"([(\[](?:BEGIN|START|END|COMMERCIAL)[A-Z ]{2,20}[)\]])")


def cues_on_their_own_lines(lines: list[Line]) -> list[Line]:
    """Part "(BEGIN VIDEO CLIP)" and the like from the words that share their line."""
    parted = []
    for line in lines:
        if len(parts := _CUE.split(line.text)) == 1:
            parted.append(line)
        else:
            parted += [Line(text, line.location) for part in parts if (text := part.strip())]
    return parted
