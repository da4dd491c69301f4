"""A quick check for text that an English model must not label."""

import re

_SAMPLE = 200
_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1dff\u3040-\ud7ff]")
_ACCENTED = re.compile(r"[ß-öø-\u024f\u1e00-\u1eff]")

_ENGLISH = frozenset(
    """the and that this these those with from have has had are were be been you your they their
    them she his our it its not but what when where which who why how would could should can does
    did there about if at by of or yes think going know just very thank well said""".split()  # noqa: SIM905
)
# Frequent in the main languages written in Latin letters, and not English words.
_FOREIGN = frozenset(
    """el los las una que por para con como pero muy más está están este esta eso usted hemos vamos
    qué del se su sus lo la un es en de al ya sí porque le les des du et est une nous vous je il ils
    pas dans sur pour qui ce cette avec mais sont au aux ne très allez avons der das und ist nicht
    ich wir sie ein eine einen zu mit auf für dem den sich auch werden haben wird dass aber wie sind
    di che non per sono della gli questo anche più è abbiamo não uma os em com você são muito isso
    foi vai het een niet dat wij ik zijn voor maar ook naar wat hebben och att det är inte jag som
    og er ikke jeg til vi har nie się jest że na czy ale jak bir ve bu için değil çok yang dan ini
    itu tidak akan kami dengan untuk ja ei että și nu să în az hogy nem egy của và là không có kwa
    katika ang mga ng""".split()  # noqa: SIM905
)


def is_plainly_not_english(text: str) -> bool:
    """Tell text in another language. Short, odd or mixed English is given the benefit of doubt."""
    if len(text) > 3 * _SAMPLE:
        middle = len(text) // 2
        text = f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE]} {text[-_SAMPLE:]}"
    # Most English is settled here, without the slower search for words.
    if len(_ENGLISH.intersection(text.split())) >= 6:
        return False
    words = _WORD.findall(text.lower())
    english = len(_ENGLISH.intersection(words))
    other_script = len(_OTHER_SCRIPT.findall(text))
    if other_script >= 8 and other_script > 0.6 * sum(map(len, words)):
        return english < 3
    # Capitals mark names, as in a list of cities, which tell nothing about the language.
    uncapitalised = {word for word in _WORD.findall(text) if word.islower()}
    foreign = sum(word in _FOREIGN or bool(_ACCENTED.search(word)) for word in uncapitalised)
    return foreign >= max(3, 4 * english + 1, len(uncapitalised) / 8)
