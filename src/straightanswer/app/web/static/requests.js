// What the app's pages share: calling the API.
"use strict";
const byId = (id) => document.getElementById(id);

async function callApi(method, path, body) {
  const options = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => {
    throw new Error("The app is not answering. Is `straightanswer serve` still running?");
  });
  const reply = await response.json().catch(() => null);
  if (!response.ok) throw new Error(reply?.detail ?? `The app answered ${response.status} ${response.statusText}.`);
  return reply;
}
