import pytest

from straightanswer.reading.language import is_plainly_not_english


@pytest.mark.parametrize(
    "text",
    [
        "¿Va a subir los impuestos? Heredamos un presupuesto muy difícil.",
        "Allez-vous fermer la gare ? Nous examinons toutes les options avec la région.",
        "Werden Sie die Brücke schließen? Wir haben das noch nicht entschieden.",
        "Chiuderete il ponte? Non abbiamo ancora deciso, ma è una questione che ci preoccupa.",
        "Czy zamkniecie most? Jeszcze nie podjęliśmy decyzji, ale to jest możliwe.",
        "Gaat de brug dicht? Wij hebben daar nog niet over besloten, maar het kan.",
        "Вы закроете мост? Мы ещё не решили.",
        "你们会关闭这座桥吗？我们还没有决定。",
        "هل ستغلقون الجسر؟ لم نقرر بعد.",
    ],
)
def test_other_languages(text):
    assert is_plainly_not_english(text)
    assert is_plainly_not_english(f"{text} " * 40)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "No.",
        "Q3 EBITDA margin? 14.2%, ex-FX, vs. 13.8% YoY.",
        "Which cities? Los Angeles, Las Vegas, El Paso, Des Moines, São Paulo, La Paz.",
        "Is it a coup d'état? It is a de facto fait accompli, with no raison d'être.",
        "What did he say? He said 我们还没有决定, which means that they have not decided.",
        "Aye, ah dinnae ken whit ye mean, pal.",
    ],
)
def test_short_and_odd_english(text):
    assert not is_plainly_not_english(text)
