"""How long a large report takes to write, to open in Chromium and to filter.

    python benchmarks/report_page.py [EXCHANGES]

The baseline is a page with the same questions and answers as bare paragraphs. Texts are invented,
with the average lengths of QEvasion's. Times are medians, each up to the next painted frame:
by the clock, and as CPU time of the page's main thread, which a busy machine disturbs less.
"""

import random
import shutil
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from straightanswer.core.decision import Calibration, verdicts_from
from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.report.html import write_report

WORDS = ["we", "the", "harbour", "budget", "will", "people", "have", "think", "very", "to", "of"]
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
ACTIONS = {
    "filter on": "document.querySelector('.pill').click()",
    "filter off": "document.querySelector('.pill').click()",
    "search": "search.value = 'harbour budget'; filters.dispatchEvent(new Event('input'))",
    "show all": "document.getElementById('show-all').click()",
}
REPEATS = 3


def invented(count, taxonomy):
    chance = random.Random(0)

    def sentences(number, end):
        return [" ".join(chance.choices(WORDS, k=20)).capitalize() + end for _ in range(number)]

    for turn in range(count):
        asked, said = sentences(6, "?"), sentences(17, ".")
        speaker = f"Minister {turn % 12}"
        exchange = Exchange.of(" ".join(asked), " ".join(said), asked[-1], respondent=speaker)
        weights = [chance.random() ** 12 for _ in taxonomy.labels]
        [verdict] = verdicts_from([weights], taxonomy, Calibration())
        verdict = replace(verdict, evidence=(len(said[0]) + 1, len(said[0]) + 1 + len(said[1])))
        yield Result.build(Item(exchange), verdict, "local", taxonomy)


def visit(browser, path, actions):
    """Return the seconds by the clock and of CPU that opening and each action take."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(path.with_name("empty.html").as_uri())
        tools = context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def timed(action):
            start, cpu = time.perf_counter(), busy()
            action()
            page.evaluate(PAINTED)
            return time.perf_counter() - start, busy() - cpu

        def busy():
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        times = {"open": timed(partial(page.goto, path.as_uri()))}
        return times | {name: timed(partial(page.evaluate, code)) for name, code in actions.items()}


def main(count):
    taxonomy = Taxonomy.default()
    results = list(invented(count, taxonomy))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report, bare = Path(folder, "report.html"), Path(folder, "bare.html")
        start = time.process_time()
        write_report(results, report, taxonomy)
        seconds = time.process_time() - start
        print(f"{count:,} exchanges: {report.stat().st_size / 1e6:.1f} MB in {seconds:.2f} s CPU")
        Path(folder, "empty.html").write_text("<p>")
        bare.write_text("".join(f"<p>{r.question}<p>{r.answer}" for r in results))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for path, actions in ((bare, {}), (report, ACTIONS)):
            visits = [visit(browser, path, actions) for _ in range(REPEATS)]
            for name in visits[0]:
                clock, cpu = (median(one[name][kind] for one in visits) for kind in (0, 1))
                print(f"{path.stem}, {name}: {clock:.2f} s, {cpu:.2f} s CPU")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5000)
