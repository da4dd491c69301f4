import json

import pytest
from playwright.sync_api import expect
from support.browser import chromium, served, watched_page
from support.made_results import ATTACK
from support.mock_server import MockServer

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)

TRANSCRIPT = """\
ADA VOSS: Will the ferry fare rise in April?

BEN OKORO: It will rise by forty pence, because fuel costs more than it did.

ADA VOSS: Who signed the fuel contract?

BEN OKORO: The harbour has never looked better than it does this spring.

CLEO MARSH: Ben, wasn't it the board that signed it?

BEN OKORO: It was, at their meeting in March, and I was not in the room.

ADA VOSS: When does the new pier open?

BEN OKORO: It opens in June, if the weather holds.
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def upload(page, address, text, name="harbour.txt"):
    page.goto(address)
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})
    expect(page.locator("#start")).to_be_enabled()
    expect(page.locator("#found")).to_be_visible()


def label(page):
    page.get_by_role("button", name="Label the questions").click()
    expect(page.locator("#transcript")).to_be_visible()


def fix_role_and_label(page, address):
    upload(page, address, TRANSCRIPT)
    expect(page.locator("#first-questions")).to_contain_text("CLEO MARSH to BEN OKORO")
    page.get_by_label("Role of CLEO MARSH").select_option("respondent")
    expect(page.locator("#first-questions")).not_to_contain_text("CLEO MARSH to")
    label(page)


def download(page, name):
    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    page.get_by_text("Download", exact=True).click()
    return [json.loads(line) for line in started.value.path().read_bytes().splitlines()]


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_correction_survives_a_restart_and_a_relabelling(browser):
    with watched_page(browser) as page:
        with served() as address:
            fix_role_and_label(page, address)
            with page.expect_navigation():
                page.get_by_role("navigation").get_by_role("link", name="Review").click()
            page.keyboard.type("Dana Reyes\n")
            first = page.url
            press(page, "x")
            press(page, "u")
            assert page.url == first
            page.keyboard.press("e")
            page.fill("#wording", "What exactly was decided?")
            press(page, "Enter")
            press(page, "9")
            press(page, "c")
            expect(page.locator("#done")).to_contain_text("2 of")

        with served() as address:
            fix_role_and_label(page, address)
            assert page.url.endswith("/runs/2")
            expect(page.locator(".callout")).to_contain_text("A person has checked 2")
            rows = download(page, "Results (JSONL)")
            training = download(page, "Reviewed labels")

    assert {row["asker"] for row in rows} == {"ADA VOSS"}
    [row] = [row for row in rows if row["sub_question"] == "What exactly was decided?"]
    assert (row["evasion"], row["labelled_by"]) == ("Clarification", "person")
    assert row["model_evasion"]
    [example] = [example for example in training if example["id"] == row["id"]]
    assert (example["evasion_label"], example["reviewer"]) == ("Clarification", "Dana Reyes")


def test_roles_can_be_fixed_when_no_question_is_found(browser):
    text = "THE PRESIDENT: Will the fare rise in April?\n\nREPORTER: It will rise by forty pence."
    with served() as address, watched_page(browser) as page:
        page.goto(address)
        page.fill("#text", text)
        page.get_by_role("button", name="Read the text").click()
        expect(page.locator("#notes")).to_contain_text("set the roles")
        expect(page.locator("#start")).to_be_disabled()
        page.get_by_label("Role of THE PRESIDENT").select_option("asker")
        expect(page.locator("#working")).to_be_empty()
        page.get_by_label("Role of REPORTER").select_option("respondent")
        expect(page.locator("#first-questions")).to_contain_text("THE PRESIDENT to REPORTER")
        expect(page.locator("#start")).to_be_enabled()


def test_script_tags_run_on_no_page_even_without_the_content_policy(browser):
    hostile = TRANSCRIPT.replace("in April", f"in April {ATTACK}").replace("fuel", ATTACK)
    with served("--reviewer", ATTACK) as address, watched_page(browser, bypass_csp=True) as page:
        upload(page, address, hostile, '<img src=x onerror="window.hit=1">.txt')
        expect(page.locator("#first-questions")).to_contain_text("window.hit")
        assert page.evaluate("window.hit") is None
        label(page)
        for path in ("/runs/1", "/runs/1/review/1", "/", f"/runs/1/audit?coder={ATTACK}"):
            page.goto(address + path)
            expect(page.locator("main")).to_contain_text("window.hit")
            assert page.evaluate("window.hit") is None
        press(page, "1")
        expect(page.locator("#done")).to_contain_text("1 of")

        page.goto(f"{address}/docs")
        expect(page.get_by_text("/api/estimate")).to_be_visible()


def test_an_llm_run_shows_its_cost_first_and_can_be_cancelled(browser):
    prices = ("--set", "model.input-price=1", "--set", "model.output-price=2")
    with (
        MockServer(lambda asked: "late", delay=5) as llm,
        served("--model", "local:mock", "--base-url", llm.url, *prices) as address,
        watched_page(browser) as page,
    ):
        page.goto(address)
        page.fill("#text", TRANSCRIPT)
        page.get_by_role("button", name="Read the text").click()
        page.get_by_label("local:mock").check()
        expect(page.locator("#cost")).to_contain_text("$0.00")
        assert llm.calls == 0
        page.get_by_role("button", name="Label the questions").click()
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("alert")).to_contain_text("Cancelled")
