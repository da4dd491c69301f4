"""What must not change the bundled model's verdict, and what must. The examples are invented."""

import re

import pytest

from straightanswer.core.exchange import Exchange
from straightanswer.local.model import LocalModel

CAST = {"name": "Senator Collins", "party": "Republicans", "he": "he", "his": "his"}
OTHER_CASTS = [
    {"name": "Senator Warren", "party": "Democrats", "he": "she", "his": "her"},
    {"name": "Minister Adeyemi", "party": "Greens", "he": "he", "his": "his"},
    {"name": "Governor Ramirez", "party": "Socialists", "he": "she", "his": "her"},
]
# A question, its answer and the clarity label that it deserves.
CASES = [
    (
        "Will you meet {name} about {his} water bill?",
        "Yes, I will meet {name} on Tuesday, and {he} knows that.",
        "Clear Reply",
    ),
    (
        "Do you agree with the {party} that the toll should be scrapped?",
        "No, I do not. The {party} are wrong, and the toll stays.",
        "Clear Reply",
    ),
    (
        "How many votes did {name} promise you?",
        "{name} promised eleven votes, all from the {party}.",
        "Clear Reply",
    ),
    (
        "Did your office leak the memo about {name}?",
        "What families care about is the price of groceries, and the {party} have no plan for it.",
        "Ambivalent",
    ),
    (
        "Which schools will {name} close under {his} plan?",
        "We all want a strong education system, and we are looking at a range of options.",
        "Ambivalent",
    ),
    (
        "What did {name} tell you about the {party} last night?",
        "I'm not going to discuss my private conversations with {name}.",
        "Clear Non-Reply",
    ),
    (
        "When did {name} hand in {his} resignation?",
        "I don't know when {he} did. I would have to check.",
        "Clear Non-Reply",
    ),
    ("Do you back the motion from {name}?", "Sorry, which motion do you mean?", "Clear Non-Reply"),
]
STYLES = {
    "capitals": str.upper,
    "lower case": str.lower,
    "no punctuation": lambda text: re.sub(r"[.,?']", "", text.lower()),
    "fillers": lambda text: "Um, " + re.sub(r"\b(the|to|on) ", r"\1, uh, ", text),
}
# A question, the one sentence that answers it, and the rest of the answer.
ANSWERED = [
    (
        "Will the night buses keep running next year?",
        "Yes, the night buses will keep running next year.",
        "I want to thank the volunteers who came out today. This town has a wonderful spirit.",
    ),
    (
        "How much will the new library cost?",
        "The new library will cost four million dollars.",
        "Reading changed my life as a child. My mother took me to story hour every week.",
    ),
    (
        "Did you sign the fishing agreement?",
        "I signed the fishing agreement on Monday.",
        "Our opponents spent ten years running down the coast. People remember their record.",
    ),
    (
        "Who will lead the flood inquiry?",
        "Judge Marlow will lead the flood inquiry.",
        "It has been a hard winter for many families. We are focused on jobs and growth.",
    ),
]
RAMBLE = [
    f"{opening} {subject}, {ending}."
    for opening in ("We have worked hard on", "People often write to me about", "I care about")
    for subject in ("farm exports", "school meals", "the harbour", "rural clinics", "training")
    for ending in (
        "and the results speak for themselves",
        "because it matters to working families",
        "as my colleagues around the country know",
        "and there is a great deal more to do",
    )
]


def judge(question, answer):
    return LocalModel.load().label([Exchange.of(question, answer)])[0]


@pytest.mark.parametrize("cast", [CAST, *OTHER_CASTS], ids=lambda cast: cast["name"])
@pytest.mark.parametrize(("question", "answer", "clarity"), CASES)
def test_names_parties_and_gender_do_not_matter(question, answer, clarity, cast):
    assert judge(question.format(**cast), answer.format(**cast)).clarity == clarity


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("question", "answer", "clarity"), CASES)
def test_case_punctuation_and_fillers_do_not_matter(question, answer, clarity, style):
    texts = (STYLES[style](text.format(**CAST)) for text in (question, answer))
    assert judge(*texts).clarity == clarity


@pytest.mark.parametrize(("question", "point", "rest"), ANSWERED)
def test_removing_the_sentence_that_answers_changes_the_verdict(question, point, rest):
    assert judge(question, f"{point} {rest}").evasion == "Explicit"
    assert judge(question, rest).evasion in ("Dodging", "Deflection", "General")


@pytest.mark.parametrize("number", range(len(ANSWERED)))
def test_the_answer_to_another_question_is_not_an_answer(taxonomy, number):
    _, point, rest = ANSWERED[number - 1]
    verdict = judge(ANSWERED[number][0], f"{point} {rest}")
    assert taxonomy.plain[verdict.evasion] == "not answered"


@pytest.mark.parametrize(("question", "point", "rest"), ANSWERED)
def test_an_answer_at_the_end_of_800_words_is_found(question, point, rest):
    answer = " ".join([rest, *RAMBLE, point])
    assert len(answer.split()) > 800
    verdict = judge(question, answer)
    assert answer[slice(*verdict.evidence)] == point
    assert verdict.evasion == "Explicit"


@pytest.mark.parametrize(
    "answer",
    [
        "I don't know why anyone would doubt it: yes.",
        "I don't know what could be clearer. Yes, I support the treaty.",
        "I can't imagine saying anything else: of course I do.",
    ],
)
def test_a_figure_of_speech_is_not_ignorance_or_refusal(answer):
    assert judge("Do you support the treaty?", answer).evasion == "Explicit"
