// Filtering, searching and copying. The page reads in full without this script.
"use strict";
document.documentElement.classList.add("scripted");

let announcementTimer;
function announce(message) {
  const line = document.getElementById("announcement");
  line.textContent = message;
  clearTimeout(announcementTimer);
  announcementTimer = setTimeout(() => (line.textContent = ""), 2500);
}

function isShortcut(event) {
  const typing = event.target.matches("input:not([type=radio]), textarea, select");
  return !(typing || event.ctrlKey || event.metaKey || event.altKey);
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy")) return;
  const quote = target.previousElementSibling;
  try {
    await navigator.clipboard.writeText([...quote.children].map((p) => p.textContent).join("\n"));
    announce("Copied, with its citation.");
  } catch {
    getSelection().selectAllChildren(quote);
    announce("The quote is selected. Copy it with your keyboard or menu.");
  }
});

if (document.getElementById("filters")) enableFilters();

function enableFilters() {
  const MOST_HIGHLIGHTED_TURNS = 50;
  const [filters, search, respondent, errorsOnly, showing] = [
    "filters", "search", "respondent", "errors-only", "showing",
  ].map((id) => document.getElementById(id));
  const pills = [...filters.querySelectorAll(".pill")];
  const findings = [...document.querySelectorAll(".finding")];
  const searchable = new Map();
  const pressed = (pill) => pill?.getAttribute("aria-pressed") === "true";
  // People type straight quotes, and transcripts have curly ones.
  const fold = (text) => text.toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');

  function textOf(turn) {
    if (!searchable.has(turn)) {
      const parts = turn.querySelectorAll(".who, .said, .sub");
      searchable.set(turn, fold(Array.from(parts, (part) => part.textContent).join("\n")));
    }
    return searchable.get(turn);
  }

  function show(element, shown) {
    if (element.hidden === shown) element.hidden = !shown;
  }

  function apply() {
    const words = pills.filter((pill) => pill.dataset.word && pressed(pill)).map((pill) => pill.dataset.word);
    const terms = fold(search.value).split(/\s+/).filter(Boolean);
    const who = respondent?.value;
    const wrongOnly = pressed(errorsOnly);
    const turns = new Set();
    const hiddenFindings = new Set();
    for (const finding of findings) {
      const turn = finding.parentElement.parentElement;
      const matches =
        (!words.length || words.includes(finding.dataset.word)) &&
        (!who || finding.dataset.respondent === who) &&
        (!wrongOnly || "wrong" in finding.dataset) &&
        terms.every((term) => textOf(turn).includes(term));
      if (matches) turns.add(turn);
      else hiddenFindings.add(finding);
    }
    const groups = new Set([...turns].map((turn) => turn.closest(".group")));
    const batches = new Set([...groups].map((group) => group.parentElement));
    for (const finding of findings) show(finding, !hiddenFindings.has(finding));
    for (const [selector, kept] of [[".turn", turns], [".group", groups], [".batch", batches]]) {
      for (const element of document.querySelectorAll(selector)) show(element, kept.has(element));
    }
    const count = (number) => number.toLocaleString("en");
    show(showing, Boolean(words.length || terms.length || who || wrongOnly));
    showing.firstChild.textContent = `Showing ${count(findings.length - hiddenFindings.size)} of ${count(findings.length)} questions.`;
    highlight([...turns].slice(0, MOST_HIGHLIGHTED_TURNS), terms.filter((term) => term.length > 2));
    const section = filters.parentElement;
    if (section.getBoundingClientRect().top < -filters.offsetHeight) section.scrollIntoView();
  }

  function highlight(turns, terms) {
    if (!CSS.highlights) return;
    const found = new Highlight();
    for (const turn of terms.length ? turns : []) {
      const texts = document.createTreeWalker(turn, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        const node = texts.currentNode;
        const text = fold(node.data);
        for (const term of terms) {
          for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + term.length)) {
            found.add(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + term.length }));
          }
        }
      }
    }
    CSS.highlights.set("found", found);
  }

  function showAll() {
    for (const pill of pills) pill.setAttribute("aria-pressed", "false");
    search.value = "";
    if (respondent) respondent.value = "";
    apply();
  }

  function step(by) {
    const shown = findings.filter((finding) => !finding.hidden);
    const at = shown.indexOf(document.activeElement.closest(".finding"));
    const next = shown[at < 0 ? 0 : at + by];
    next?.focus({ preventScroll: true, focusVisible: true });
    next?.scrollIntoView();
  }

  for (const pill of pills) {
    pill.addEventListener("click", () => {
      pill.setAttribute("aria-pressed", String(!pressed(pill)));
      apply();
    });
  }
  filters.addEventListener("input", apply);
  document.getElementById("show-all").addEventListener("click", showAll);
  // A link must reach its question even when a filter has hidden it.
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[href^='#q']");
    if (link && document.querySelector(link.getAttribute("href"))?.hidden) showAll();
  });
  document.addEventListener("keydown", (event) => {
    const action = { "/": () => search.focus(), j: () => step(1), k: () => step(-1) }[event.key];
    if (action && isShortcut(event)) {
      event.preventDefault();
      action();
    }
  });
  filters.hidden = false;
}
