from support.made_results import made

from straightanswer.report.summary import Summary
from straightanswer.report.terminal import summary_table


def test_a_summary_of_many_words_goes_down_the_page(taxonomy):
    bare = [category.model_copy(update={"plain": None}) for category in taxonomy.categories]
    summary = Summary(type(taxonomy)(mapping=taxonomy.mapping, categories=bare))
    summary.add(made("Dodging", respondent="Lee"))
    lines = summary_table(summary).render("terminal").splitlines()
    assert max(map(len, lines)) <= 80
    assert ["Dodging", "1"] in [line.split() for line in lines]
