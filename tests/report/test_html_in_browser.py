import pytest
from playwright.sync_api import expect
from support.browser import chromium, watched_page
from support.made_results import ATTACK, made

from straightanswer.report.html import write_report

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def report(tmp_path, taxonomy):
    results = [
        made(
            "Explicit",
            answer="Well. They will. In April. Sadly.",
            evidence="They will.",
            respondent="Lee",
        ),
        made("Dodging", "Who paid?", "It’s a lovely day.", respondent="Lee"),
        made("Dodging", ATTACK, ATTACK + "x" * 300, asker=ATTACK, respondent=ATTACK),
    ]
    write_report(results, tmp_path / "report.html", taxonomy)
    return (tmp_path / "report.html").as_uri()


def test_filters_and_search_narrow_the_transcript(browser, report):
    with watched_page(browser) as page:
        page.goto(report)
        shown = page.locator(".finding:visible")
        page.get_by_role("button", name="not answered").click()
        expect(shown).to_have_count(2)
        page.keyboard.press("/")
        page.keyboard.type("IT'S lovely")
        expect(shown).to_have_count(1)
        expect(page.locator("#showing")).to_contain_text("Showing 1 of 3")
        page.locator(".strip a").first.click()
        expect(page.locator("#q1")).to_be_in_viewport()
        page.select_option("#respondent", "Lee")
        expect(shown).to_have_count(2)


def test_a_quote_is_copied_by_keyboard_with_its_citation(browser, report):
    with watched_page(browser, permissions=["clipboard-read", "clipboard-write"]) as page:
        page.goto(report)
        for key in ("j", "Tab", "Tab", "Enter", "Tab", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#announcement")).to_contain_text("Copied")
        assert page.evaluate("navigator.clipboard.readText()") == (
            "Question: “Will fares rise?”\nLee: “Well. They will. In April. […]”\nSource: talk.txt"
        )


def test_script_tags_run_nothing_even_without_the_content_policy(browser, report):
    with watched_page(browser, bypass_csp=True) as page:
        page.goto(report)
        page.fill("#search", "<script>")
        expect(page.locator(".turn:visible .asked .said")).to_have_text(ATTACK)
        assert page.evaluate("window.hit") is None


def test_a_link_reaches_a_question_deep_in_a_long_report(browser, tmp_path, taxonomy):
    results = (
        made(question=f"Number {n}?", answer="It will rise. " * (n % 90 + 1)) for n in range(900)
    )
    write_report(results, tmp_path / "long.html", taxonomy)
    with watched_page(browser) as page:
        page.goto(f"{(tmp_path / 'long.html').as_uri()}#q777")
        expect(page.locator("#q777")).to_be_in_viewport()


def test_it_fits_a_phone_and_reads_without_scripts(browser, report):
    phone = {"width": 360, "height": 700}
    with watched_page(browser, viewport=phone) as page:
        page.goto(report)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    with watched_page(browser, viewport=phone, java_script_enabled=False) as page:
        page.goto(report)
        expect(page.locator("mark").first).to_have_text("They will.")
