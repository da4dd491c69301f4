"""XML: a parliament's day from TheyWorkForYou or Canada's Hansard, or else wrapped text."""

import re
from dataclasses import dataclass, field
from typing import Any

from straightanswer.core.errors import InputError
from straightanswer.reading.dialogue.records import Document, LeftOut, Role, Turn
from straightanswer.reading.dialogue.times import first_date
from straightanswer.reading.formats.markup import read_wrapped_text
from straightanswer.reading.formats.text import plain

Element = Any

_QUESTION_HEADING = re.compile(r"\bquestions\b|\bquestion (?:time|period)|urgent question", re.I)
_NOT_ORAL = re.compile(r"order paper|written|orders? for return|on notice", re.I)
_OPENS_QUESTIONS = re.compile(
    r"urgent question|\bto ask (?:the|h\w\w majesty)|\bwas asked\b|\basked (?:the|h\w\w majesty)"
    r"|\bwill the leader of the house\b|\b(?:make|repeat) a (?:\w+ )?statement\b"
    r"|\bwith (?:your )?permission\b",
    re.I,
)
_KEEPS_ORDER = re.compile(
    r"(?:^|[.\]] )(?:Order[.,!]|I call (?:the |[A-Z])|With this,? it will be convenient"
    r"|The Question is,? (?:that|as)|I (?:must|have to) (?:inform|notify|draw) the House)"
)
_PRESIDES = re.compile(r"(?:The|Mr\.?|Madam) (?:\w+ ){0,2}(?:Speaker|Chair|Presiding Officer)\b")
_IN_GOVERNMENT = re.compile(r"\(.*(?:Minister|Secretary|Leader of the Government|President of)")


@dataclass(slots=True)
class _Session:
    """The speeches under one main heading."""

    title: str
    questions: bool
    turns: list[Turn] = field(default_factory=list)


def read_xml(data: bytes, debates: bool) -> Document:
    """Read XML. Of a parliament's day, only the question sessions unless `debates` is set."""
    root = _parse(data)
    if root.find(".//Intervention") is not None:
        sessions = _canadian_sessions(root)
    elif root.find(".//speech[@speakername]") is not None:
        sessions = _they_work_for_you_sessions(root)
    else:
        return read_wrapped_text(root)
    document = Document()
    for number, session in enumerate(sessions):
        for turn in session.turns:
            turn.session, turn.question_time = number, session.questions and bool(session.title)
            if turn.speaker and (session.questions or debates):
                document.turns.append(turn)
            elif turn.text:
                reason = "debate, not a question session" if turn.speaker else "no speaker"
                document.left_out.append(LeftOut(turn.location, turn.speaker, turn.text, reason))
    if not document.turns:
        raise InputError("this sitting has no question session. Add --debates to read its debates.")
    if not debates and any(session.turns and not session.questions for session in sessions):
        document.notes.append("Only the question sessions were read. --debates reads the rest too.")
    return document


def _parse(data: bytes) -> Element:
    from lxml import etree

    # Outside entities are never fetched, and libxml2 stops inner ones that multiply the text.
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_pis=True)
    try:
        return etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if re.search("amplification|entity (reference )?loop", str(error), re.I):
            raise InputError(
                "the XML's entities expand past the limit of five times the file's size. "
                "Export it without entity definitions."
            ) from error
        raise InputError(
            f"the XML is damaged ({error.msg}). Download or export it again."
        ) from error


def _paragraphs(speech: Element, tag: str, **facts: Any) -> list[Turn]:
    """Return a turn for each paragraph, so that each has its own line."""
    return [
        Turn(
            text=plain("".join(paragraph.itertext())),
            location=f"line {paragraph.sourceline}",
            opens_paragraph=True,
            labelled=number == 0,
            **facts,
        )
        for number, paragraph in enumerate(list(speech.iter(tag)) or [speech])
    ]


def _they_work_for_you_sessions(root: Element) -> list[_Session]:
    sessions = [_Session("", False)]
    section = None
    for element in root.iter("major-heading", "minor-heading", "speech"):
        if element.tag != "speech":
            title = plain("".join(element.itertext()))
            if element.tag == "major-heading":
                sessions.append(_Session(title, _names_questions(title)))
                section = title
            else:
                section = ": ".join(filter(None, (sessions[-1].title, title)))
            continue
        kind = element.get("type", "")
        tabled = bool(element.get("oral-qnum")) or kind.endswith("Question")
        turns = _paragraphs(
            element,
            "p",
            speaker=plain(element.get("speakername", "")) or None,
            speaker_id=element.get("person_id") or element.get("speakerid"),
            date=first_date(element.get("id", "")),
            section=section,
            role="asker" if tabled else "respondent" if kind.endswith("Answer") else None,
        )
        session = sessions[-1]
        opening = not any(turn.speaker for turn in session.turns[-3:]) or len(session.turns) < 4
        start = turns[0].text[:200]
        if tabled or (opening and _OPENS_QUESTIONS.search(start) and "beg to move" not in start):
            session.questions = True
        session.turns += turns
    # The Speaker appears under their own name, and is known by keeping order.
    turns = [turn for session in sessions for turn in session.turns]
    chairs = {turn.speaker for turn in turns if _KEEPS_ORDER.search(turn.text[:200])}
    chairs -= {turn.speaker for turn in turns if turn.role}
    for turn in turns:
        if turn.speaker in chairs:
            turn.role = "chair"
    return sessions


def _canadian_sessions(root: Element) -> list[_Session]:
    date = first_date(" ".join(root.xpath("//ExtractedItem[@Name='Date']//text()")))
    # A committee's evidence has no orders of business: all of it is a hearing.
    sessions = [_Session("", root.find(".//OrderOfBusinessTitle") is None)]
    section = None
    roles: dict[str, Role] = {}
    for element in root.iter("OrderOfBusinessTitle", "SubjectOfBusinessTitle", "Intervention"):
        if element.tag != "Intervention":
            title = plain("".join(element.itertext()))
            if element.tag == "OrderOfBusinessTitle":
                sessions.append(_Session(title, _names_questions(title)))
                section = title
            elif re.match("Points? of Order|Privilege|Presence in", title, re.I):
                sessions.append(_Session(title, False))
                section = title
            else:
                section = ": ".join(filter(None, (sessions[-1].title, title)))
            continue
        label = plain(element.xpath("string(PersonSpeaking)")).rstrip(": ")
        name = label.partition(" (")[0]
        # A member's office or riding is given only the first time that they speak.
        if _PRESIDES.match(label):
            roles[name] = "chair"
        elif sessions[-1].title and name != label:
            roles[name] = "respondent" if _IN_GOVERNMENT.search(label) else "asker"
        sessions[-1].turns += _paragraphs(
            element,
            "ParaText",
            speaker=name or None,
            speaker_id=str(element.xpath("string(PersonSpeaking/Affiliation/@DbId)")) or None,
            date=date,
            section=section,
            role=roles.get(name) if sessions[-1].questions or roles.get(name) == "chair" else None,
        )
    return sessions


def _names_questions(title: str) -> bool:
    return bool(_QUESTION_HEADING.search(title)) and not _NOT_ORAL.search(title)
