// Reviewing or blind coding one question. Every control has a key, in its `data-key`.
"use strict";
const nameField = byId("reviewer");
// Set from the moment of a decision until the next page, so that a second key cannot overrule it.
let saving = false;

if (nameField) {
  nameField.value = localStorage.getItem("reviewer") || nameField.value;
  nameField.addEventListener("input", () => localStorage.setItem("reviewer", nameField.value.trim()));
  nameField.addEventListener("keydown", ({ key }) => ["Enter", "Escape"].includes(key) && nameField.blur());
  if (!nameField.value) nameField.focus();
}
if (sessionStorage.getItem("announcement")) announce(sessionStorage.getItem("announcement"));
sessionStorage.removeItem("announcement");
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

async function save(path, body, message, nextUrl) {
  if (saving || (nameField && !nameField.reportValidity())) return;
  saving = true;
  try {
    const who = nameField ? { reviewer: nameField.value } : { coder: byId("coder").textContent };
    const reply = await callApi("POST", path, { ...who, ...body });
    sessionStorage.setItem("announcement", message);
    location.assign(nextUrl(reply));
  } catch (error) {
    saving = false;
    announce(`Not saved. ${error.message}`);
  }
}

function decide(decision, message, nextUrl = () => byId("next").href) {
  save(`${byId("question").dataset.url}/${nameField ? "correction" : "code"}`, decision, message, nextUrl);
}

function showRewording(shown) {
  byId("rewording").hidden = !shown;
  if (shown) byId("wording").focus();
  else document.activeElement.blur();
}

for (const button of document.querySelectorAll("[data-label]")) {
  const { label } = button.dataset;
  button.addEventListener("click", () => decide({ label }, `Saved as ${label}.`));
}
byId("not-a-question")?.addEventListener("click", () => decide({ not_a_question: true }, "Saved as not a question."));
byId("undo")?.addEventListener("click", ({ currentTarget }) => {
  const { run } = currentTarget.dataset;
  save(`/api/runs/${run}/undo`, {}, "Undone.", ({ number }) => `/runs/${run}/review/${number}`);
});
byId("reword")?.addEventListener("click", () => showRewording(true));
byId("rewording")?.addEventListener("submit", (event) => {
  event.preventDefault();
  decide({ sub_question: byId("wording").value }, "Saved. Now check the label.", () => location.pathname);
});
byId("wording")?.addEventListener("keydown", (event) => {
  if (event.key === "Escape") showRewording(false);
  if (event.key === "Enter" && !event.isComposing) {
    event.preventDefault();
    byId("rewording").requestSubmit();
  }
});
document.addEventListener("keydown", (event) => {
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (control && isShortcut(event) && !event.repeat) {
    event.preventDefault();
    control.click();
  }
});
