// From a file or pasted text, through the speakers' roles, to a labelled run.
"use strict";
const POLL_MILLISECONDS = 250;
let upload;
let job;
// Replies can overtake each other, and only the one to the latest change counts.
let latestRead = 0;

const chosenMethod = () => document.querySelector("[name=method]:checked");
const request = () => ({ ...upload, method: chosenMethod().value });

function complain(message) {
  byId("problem").textContent = message ?? "";
  byId("problem").hidden = !message;
  if (message) byId("problem").scrollIntoView({ block: "nearest" });
}

function listItem(text, note) {
  const item = document.createElement("li");
  item.append(text);
  if (note) item.appendChild(document.createElement("small")).textContent = note;
  return item;
}

async function read(isNew) {
  const mine = ++latestRead;
  complain(null);
  byId("start").disabled = byId("partial").hidden = true;
  byId("cost").textContent = "";
  byId("working").textContent = "Reading…";
  if (isNew) byId("found").hidden = true;
  try {
    const found = await callApi("POST", "/api/read", request());
    const isPaid = found.questions && chosenMethod().hasAttribute("data-remote");
    const cost = isPaid && (await callApi("POST", "/api/estimate", request()));
    if (mine !== latestRead) return;
    showFound(found, isNew);
    if (cost) {
      byId("cost").textContent = cost.calls
        ? `Expected: ${cost.expected}.\nIf every reply were as long as allowed: ${cost.at_most}.`
        : "No new calls are needed, so this is free.";
    }
    byId("start").disabled = !found.questions;
  } catch (error) {
    if (mine === latestRead) complain(error.message);
  } finally {
    if (mine === latestRead) byId("working").textContent = "";
  }
}

function showFound(found, isNew) {
  const focused = document.activeElement.dataset.speaker;
  const noun = found.questions === 1 ? "question" : "questions";
  byId("found-heading").textContent = `${found.questions.toLocaleString("en")} ${noun} in ${upload.name}`;
  byId("roles").hidden = !found.speakers.length;
  byId("speakers").replaceChildren(...found.speakers.map(speakerRow));
  byId("first-heading").hidden = !found.questions;
  byId("first-questions").replaceChildren(
    ...found.first_questions.map((asked) =>
      listItem(asked.sub_question, [asked.asker, asked.respondent].filter(Boolean).join(" to ")),
    ),
  );
  byId("notes").replaceChildren(...found.notes.map((note) => listItem(note)));
  byId("found").hidden = false;
  if (isNew) byId("found-heading").focus();
  else roleMenus().find((menu) => menu.dataset.speaker === focused)?.focus();
}

function speakerRow({ name, role, turns }) {
  const row = byId("speaker").content.firstElementChild.cloneNode(true);
  const menu = row.querySelector("select");
  row.cells[0].textContent = menu.dataset.speaker = name;
  row.cells[1].textContent = turns;
  menu.value = role;
  // The reader can be told who asks and who answers. Anyone else's role is for it to find.
  menu.querySelector("[value=other]").disabled = role !== "respondent";
  menu.setAttribute("aria-label", `Role of ${name}`);
  return row;
}

const roleMenus = () => [...byId("speakers").querySelectorAll("select")];

function take(transcript) {
  if (job) return;
  upload = transcript;
  read(true);
}

function takeFile(file) {
  if (!file) return;
  const most = Number(byId("file").dataset.mostBytes);
  if (file.size > most) {
    return complain(`${file.name} is over the app's limit of ${most / 1e6} MB. Label it with \`straightanswer label\`, and it will be listed here.`);
  }
  const reader = new FileReader();
  reader.onload = () => take({ name: file.name, content: file.size ? reader.result.split(",").at(-1) : "" });
  reader.onerror = () => complain(`${file.name} cannot be read. Is it a folder?`);
  reader.readAsDataURL(file);
}

function showRunning(running) {
  byId("running").hidden = !running;
  byId("idle").hidden = running;
  for (const part of [byId("bring"), byId("roles"), chosenMethod().closest("fieldset")]) part.inert = running;
  byId(running ? "cancel" : "start").focus();
}

function showProgress({ state, finished, total, spent }) {
  byId("progress").max = total;
  if (finished) byId("progress").value = finished;
  else byId("progress").removeAttribute("value");
  byId("count").textContent = state === "queued" ? "Waiting for its turn" : `${finished} of ${total}. ${spent ?? ""}`;
}

async function label() {
  complain(null);
  showProgress({ state: "queued", total: 1 });
  showRunning(true);
  try {
    job = callApi("POST", "/api/jobs", request());
    let status = await job;
    while (["queued", "running"].includes(status.state)) {
      showProgress(status);
      await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
      status = await callApi("GET", `/api/jobs/${status.id}`);
    }
    if (status.state === "done" && !status.messages.length) return location.assign(`/runs/${status.run}`);
    complain(status.state === "cancelled" ? "Cancelled. What was finished is kept, and labelling again goes on from there." : status.messages.join("\n"));
    byId("partial").href = `/runs/${status.run}`;
    byId("partial").hidden = !status.finished;
  } catch (error) {
    complain(error.message);
  } finally {
    job = null;
    showRunning(false);
  }
}

byId("file").addEventListener("change", ({ target }) => {
  takeFile(target.files[0]);
  target.value = "";
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  if (files.length > 1) complain("Drop one file at a time. `straightanswer label` takes many.");
  else takeFile(files[0]);
});
byId("paste").addEventListener("submit", (event) => {
  event.preventDefault();
  take({ name: "pasted text", text: byId("text").value });
});
byId("sample").addEventListener("click", ({ target }) => take({ name: "interview.txt", text: target.dataset.text }));
byId("speakers").addEventListener("change", ({ target }) => {
  const { speaker } = target.dataset;
  // Naming a respondent sets all others aside, so they are all sent. Askers are only added to.
  const answering = roleMenus().filter((menu) => menu.value === "respondent");
  const askers = (upload.askers ?? []).filter((name) => name !== speaker);
  if (target.value === "asker") askers.push(speaker);
  upload = { ...upload, respondents: answering.map((menu) => menu.dataset.speaker), askers };
  read(false);
});
byId("label").addEventListener("change", () => read(false));
byId("label").addEventListener("submit", (event) => {
  event.preventDefault();
  label();
});
byId("cancel").addEventListener("click", () =>
  job?.then(({ id }) => callApi("DELETE", `/api/jobs/${id}`)).catch((error) => complain(error.message)),
);
