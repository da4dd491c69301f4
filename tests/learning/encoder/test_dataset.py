from random import Random

import pytest

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.learning.encoder import dataset
from straightanswer.learning.encoder.augment import Augmenter


def item(number=0, interview=None, **columns):
    answer = (
        f"We met on day {number} and talked for hours about it. The quay opens in week {number}."
    )
    question = f"When does quay number {number} open to boats?"
    facts = {"source": "rows.csv", "location": f"row {number}", "interview": interview}
    return Item(Exchange.of(question, answer, **facts), columns)


def read(*items, taxonomy=None):
    return dataset.examples_from(items, Taxonomy.named(taxonomy), lambda note: None)


def shares(example, taxonomy):
    pairs = zip(taxonomy.labels, example.target, strict=True)
    return {label: round(share, 3) for label, share in pairs if share}


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Evasion Label": "explicit"}, {"Explicit": 1}),
        ({"label": "Partial"}, {"Partial/half-answer": 1}),
        ({"annotator1": "General", "annotator2": "Dodging"}, {"General": 0.5, "Dodging": 0.5}),
        ({"probabilities": '{"Implicit": 3, "General": 1}'}, {"Implicit": 0.75, "General": 0.25}),
        (
            {"probabilities": {"General": 1}, "evasion_label": "Dodging"},
            {"General": 0.4, "Dodging": 0.6},
        ),
        ({"probabilities": None, "evasion": "Deflection"}, {"Deflection": 1}),
    ],
)
def test_labels_are_read_in_each_form(taxonomy, columns, expected):
    assert shares(read(item(**columns))[0], taxonomy) == expected


def test_a_correction_replaces_the_models_row_and_its_distribution(taxonomy):
    model = {"probabilities": {"General": 1}, "evasion": "General", "labelled_by": "model"}
    person = model | {"evasion": "Explicit", "labelled_by": "person"}
    not_a_question = person | {"evasion": None}
    (only,) = read(item(**person), item(**model), item(1, **model), item(1, **not_a_question))
    assert shares(only, taxonomy) == {"Explicit": 1}
    assert only.gold.evasion == ("Explicit",)


def test_evidence_is_a_quote_or_offsets():
    quote = "The quay opens in week 0."
    given = (quote, [47, 72], "[47, 72]", None)
    *found, none = read(*(item(label="Explicit", evidence=cell) for cell in given))
    assert {example.answer[slice(*example.evidence)] for example in found} == {quote}
    assert none.nothing_bears


def test_evasion_probabilities_add_up_under_a_clarity_taxonomy():
    row = item(probabilities={"Implicit": 0.5, "General": 0.3, "Explicit": 0.2})
    (example,) = read(row, taxonomy="clarity")
    assert shares(example, Taxonomy.named("clarity")) == {"Clear Reply": 0.2, "Ambivalent": 0.8}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"evasion_label": "Dodgy"}, "row 0: unknown label 'Dodgy'. Did you mean 'Dodging'"),
        ({"probabilities": {"Dodgy": 1}}, "row 0: unknown label 'Dodgy'"),
        ({"probabilities": {"Dodging": -1}}, "row 0: the probability of 'Dodging'"),
        ({"probabilities": {"Dodging": 0}}, "every probability is zero"),
        ({"probabilities": "high"}, "must map labels to numbers"),
        ({"clarity_label": "Ambivalent"}, "--taxonomy clarity"),
        ({}, "no row has a label"),
    ],
)
def test_a_bad_row_is_named(columns, message):
    with pytest.raises(InputError, match=message):
        read(item(**columns))


def test_held_out_interviews_are_whole():
    examples = read(*(item(n, f"talk {n % 10}", label="Explicit") for n in range(100)))
    training, held = dataset.hold_out(examples, seed=0)
    assert (len(training), len(held)) == (80, 20)
    assert not {each.interview for each in training} & {each.interview for each in held}
    with pytest.raises(InputError, match="overlap in 1 interview"):
        dataset.check_sets([*training, held[0]], held)


def test_one_interview_cannot_be_split():
    with pytest.raises(InputError, match="Too few interviews"):
        dataset.hold_out(read(*(item(n, "talk", label="Explicit") for n in range(60))), seed=0)


def test_a_scarce_label_is_an_error_unless_the_base_knows_it(taxonomy):
    examples, notes = read(*(item(n, label="Explicit") for n in range(5))), []
    dataset.check_labels(examples, taxonomy, taxonomy.labels, notes.append)
    assert "Dodging (0)" in notes[0]
    with pytest.raises(InputError, match=r"Dodging \(0\)"):
        dataset.check_labels(examples, taxonomy, (), notes.append)


def test_variations_keep_the_label_and_the_evidence(taxonomy):
    rows = (
        item(n, label="Explicit", evidence=f"The quay opens in week {n}.") for n in range(100, 400)
    )
    examples, random = read(*rows), Random(0)
    augmenter = Augmenter(examples, taxonomy)
    varied = [augmenter.vary(example, random) for example in examples]
    assert sum(new.answer != old.answer for new, old in zip(varied, examples, strict=True)) > 30
    for number, example in enumerate(varied, 100):
        quote = example.answer[slice(*example.evidence)]
        assert quote.lower().startswith("the ") and quote.rstrip(".").endswith(str(number))
        assert example.target == examples[0].target
