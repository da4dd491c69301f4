import base64
import csv
import io
import time
import zipfile

import pytest
from fastapi.testclient import TestClient
from support.made_results import made, stored_run
from support.mock_server import Answer, MockServer
from support.packs import answer_pack

from straightanswer.app.cli import main
from straightanswer.app.web import pages, server, uploads
from straightanswer.app.web.workspace import Workspace
from straightanswer.store.codes import blind_codes
from straightanswer.store.database import Store

TALK = {"text": "Q: Will fares rise?\nA: Yes, in April.\nQ: Who decided that?\nA: No comment."}
ADA = {"reviewer": "Ada"}


def app_client(**options):
    return TestClient(server.create_app(Workspace.create(**options)), "http://127.0.0.1:8642")


@pytest.fixture
def client():
    results = [
        made("Explicit", "Sure?", verdict={"confidence": 0.9}, respondent="Lee"),
        made("General", "Less sure?", verdict={"confidence": 0.7}, respondent="Lee"),
        made("Dodging", "Unsure?", verdict={"confidence": 0.8, "unsure": True}, respondent="Lee"),
    ]
    with Store.open() as store:
        stored_run(store, results)
    with app_client() as running:
        yield running


def test_a_program_labels_text_and_reads_the_rows(client):
    job = client.post("/api/jobs?wait=true", json=TALK).json()
    assert (job["state"], job["finished"], job["total"]) == ("done", 2, 2)
    rows = client.get(f"/api/runs/{job['run']}/results?offset=1").json()
    assert [(row["sub_question"], row["status"]) for row in rows] == [("Who decided that?", "ok")]


def test_review_goes_most_doubtful_first_and_can_be_undone(client):
    for number in (3, 2, 1):
        assert client.get("/runs/1/review").url.path == f"/runs/1/review/{number}"
        row = client.post(
            f"/api/runs/1/results/{number}/correction", json=ADA | {"label": "Implicit"}
        )
        assert row.json()["labelled_by"] == "person"
    assert "Every label has been reviewed" in client.get("/runs/1/review").text
    assert client.post("/api/runs/1/undo", json=ADA).json() == {"number": 1}
    assert client.get("/api/runs/1/results").json()[0]["labelled_by"] == "model"
    assert client.post("/api/runs/1/undo", json={"reviewer": "Bo"}).status_code == 409


def test_blind_coding_shows_no_label_evidence_or_name(client):
    client.post("/api/runs/1/results/1/code", json={"coder": "Bo", "label": "Implicit"})
    body = client.get("/runs/1/audit?coder=Ada").text.split("<main>")[1].split("</main>")[0]
    assert "0 of 3 coded" in body
    assert not any(giveaway in body for giveaway in ("<mark", 'pressed="true"', 'finding"', "Lee"))
    assert "1 of 3 coded" in client.get("/runs/1/audit?coder=Bo").text
    assert list(blind_codes(Store.open()).values()) == [{"Bo": "Implicit"}]


def test_codes_given_in_the_app_reach_agreement(client, capsys):
    for number, label in enumerate(["Explicit", "General", "Dodging"], 1):
        client.post(f"/api/runs/1/results/{number}/code", json={"coder": "Bo", "label": label})
    assert "All 3 are coded" in client.get("/runs/1/audit?coder=Bo").text
    with pytest.raises(SystemExit) as ended:
        main(["agreement", "1", "app"])
    assert not ended.value.code
    assert "Bo" in capsys.readouterr().out


def test_a_long_run_is_read_a_page_at_a_time(client, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_EXCHANGES", 2)
    assert "Unsure?" not in client.get("/runs/1").text
    assert 'id="q3"' in client.get("/runs/1?start=3").text


def test_an_llm_run_is_priced_first_without_a_call_and_can_be_cancelled():
    prices = {"model.input-price": 1, "model.output-price": 2}
    with MockServer(lambda asked: "late", delay=3) as llm:
        options = {"method": "single", "model": ["local:mock"], "base_url": llm.url}
        with app_client(**options, settings=prices) as client:
            upload = TALK | {"method": "single"}
            cost = client.post("/api/estimate", json=upload).json()
            assert (cost["calls"], llm.calls) == (2, 0)
            assert cost["dollars"] > 0
            url = f"/api/jobs/{client.post('/api/jobs', json=upload).json()['id']}"
            client.delete(url)
            while (job := client.get(url).json())["state"] in ("queued", "running"):
                time.sleep(0.02)
            assert (job["state"], job["finished"]) == ("cancelled", 0)


def test_an_llm_run_ends_with_its_spending_or_with_the_cause_of_failure():
    upload = {"text": "Q: Will bus 7 still run?\nA: Yes. It runs all year.", "method": "packed"}
    for script, state, said in [
        (answer_pack, "done", "Spent: 1 call"),
        (lambda asked: Answer("Bad key", status=401), "failed", "Bad key"),
    ]:
        with MockServer(script) as llm:
            client = app_client(method="packed", model=[f"local:{state}"], base_url=llm.url)
            reply = client.post("/api/jobs?wait=true", json=upload)
        assert reply.json()["state"] == state
        assert said in reply.text


def test_formulas_stay_text_in_downloads(client):
    with Store.open() as store:
        stored_run(store, [made(question="=1+1", answer="@SUM(A1)", asker="+2", respondent="-3")])
    client.post("/api/runs/2/results/1/correction", json={"reviewer": "=2+2", "label": "General"})
    for name in ("results", "corrections"):
        table = client.get(f"/api/runs/2/{name}.csv").content.decode("utf-8-sig")
        cells = [cell for row in csv.reader(io.StringIO(table)) for cell in row]
        assert any("=1+1" in cell for cell in cells)
        assert not any(cell.startswith(("=", "@")) for cell in cells)
        workbook = zipfile.ZipFile(io.BytesIO(client.get(f"/api/runs/2/{name}.xlsx").content))
        assert b"<f>" not in workbook.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:8642"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_other_sites_can_neither_read_nor_write(client, headers):
    assert client.get("/api/runs", headers=headers).status_code in (400, 403)
    decision = ADA | {"label": "General"}
    client.post("/api/runs/1/results/1/correction", json=decision, headers=headers)
    assert client.get("/api/runs/1/results").json()[0]["labelled_by"] == "model"


def test_a_request_cannot_name_a_path_or_a_server(client, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text(TALK["text"])
    assert "empty" in client.post("/api/read", json={"name": str(secret), "text": ""}).text
    assert client.post("/api/jobs", json=TALK | {"method": str(tmp_path)}).status_code == 400
    assert client.post("/api/jobs", json=TALK | {"model": str(tmp_path)}).status_code == 422
    for path in (str(secret), f"/runs/{secret}", f"/static-offline-docs/{'%2e%2e/' * 12}{secret}"):
        assert client.get(path).status_code == 404


def test_uploads_are_limited(monkeypatch):
    monkeypatch.setattr(server, "MOST_BODY_BYTES", 2000)
    monkeypatch.setattr(uploads, "MOST_UPLOAD_BYTES", 1000)
    client = app_client()
    assert client.post("/api/read", json={"text": "x" * 3000}).status_code == 413
    assert client.post("/api/read", content=iter([b" " * 3000])).status_code == 413
    content = base64.b64encode(b"x" * 1200).decode()
    assert "limit" in client.post("/api/read", json={"content": content}).json()["detail"]


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        ({}, "either text or content"),
        ({"content": "a"}, "content"),
        ({"name": "a.pdf", "text": "no"}, "a.pdf"),
    ],
)
def test_a_bad_upload_is_explained(client, upload, cause):
    reply = client.post("/api/read", json=upload)
    assert reply.is_client_error
    assert cause in reply.json()["detail"]


def test_speakers_without_questions_are_shown_but_not_labelled(client):
    talk = {"text": "ADA VOSS: The pier is open.\n\nBEN OKORO: The ferry runs again.\n"}
    found = client.post("/api/read", json=talk).json()
    assert (found["questions"], len(found["speakers"])) == (0, 2)
    assert "No question" in client.post("/api/jobs", json=talk).json()["detail"]
