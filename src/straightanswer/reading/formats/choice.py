"""Choose a file's reader, by its suffix or else by how it starts."""

import re
from pathlib import PurePath

import orjson

from straightanswer.core.decoding import decode
from straightanswer.core.errors import InputError
from straightanswer.reading.dialogue.patterns import word_set
from straightanswer.reading.dialogue.records import Document
from straightanswer.reading.formats.captions import looks_like_captions, read_captions
from straightanswer.reading.formats.markup import read_html
from straightanswer.reading.formats.parliament import read_xml
from straightanswer.reading.formats.pdf import read_pdf
from straightanswer.reading.formats.speech_json import turns_from_speech_json
from straightanswer.reading.formats.text import read_markdown, read_text
from straightanswer.reading.formats.word import read_word

_MARKDOWN = (".md", ".markdown")
_HTML = (".html", ".htm", ".xhtml")
_CAPTIONS = (".vtt", ".srt")
SUFFIXES = frozenset((".txt", ".text", ".xml", ".pdf", ".docx", *_MARKDOWN, *_HTML, *_CAPTIONS))

_RECORDINGS = word_set(".mp3 .m4a .wav .flac .ogg .opus .aac .wma .mp4 .mov .mkv .webm .avi")
_RECORDING_START = re.compile(rb"ID3[\x02-\x04]|RIFF....(?:WAVE|AVI )|fLaC|OggS|\0...ftyp", re.S)
_OTHER_DOCUMENTS = word_set(".doc .rtf .odt .pages")
_HTML_START = re.compile(
    r"\s*(?:<\?xml[^<>]*>\s*)?<(?:!doctype html|!--|html|head|body|div|p|pre|h\d|table|article"
    r"|meta)\b",
    re.I,
)
# Left in a transcript that was saved from a terminal.
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_BOLD_LABEL = re.compile(r"^\*\*[^*\n]{1,60}\*\*", re.M)


def read_document(data: bytes, name: str, debates: bool = False) -> Document:
    suffix = PurePath(name).suffix.lower()
    if suffix in _RECORDINGS or _RECORDING_START.match(data):
        raise InputError(
            "this is audio or video. Transcribe it with speaker names first (WhisperX, AssemblyAI, "
            "Deepgram, Rev or Otter), and read the transcript."
        )
    if suffix in _OTHER_DOCUMENTS or data.startswith(b"{\\rtf"):
        raise InputError("this kind of document cannot be read. Save it as .docx or plain text.")
    if not data.strip():
        raise InputError("the file is empty. Give a transcript with speaker names.")
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        return read_pdf(data)
    if suffix == ".docx" or data.startswith(b"PK\x03\x04"):
        return read_word(data)
    if suffix == ".xml":
        return read_xml(data, debates)
    text = _COLOUR_CODE.sub("", decode(data, name))
    if suffix in _MARKDOWN:
        return read_markdown(text)
    if suffix in _HTML or _HTML_START.match(text[:1000]):
        return read_html(text)
    if suffix in _CAPTIONS or looks_like_captions(text):
        return read_captions(text)
    if text.lstrip().startswith(("<?xml", "<publicwhip", "<Hansard")):
        return read_xml(data, debates)
    if turns := turns_from_speech_json(_json(text)):
        return Document(turns=turns)
    marked_down = text.startswith("---\n") or _BOLD_LABEL.search(text[:5000])
    return read_markdown(text) if marked_down else read_text(text)


def _json(text: str) -> object:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return None
