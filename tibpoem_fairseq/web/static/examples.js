// Stanzas on the poem's subject, or on one of its words, from the library or else the anthology.
import { element, find, on } from "./common.js";
import { say, sayError } from "./language.js";
import { readings } from "./readings.js";
import { call } from "./server.js";
import { verse } from "./verse.js";

const box = find("#examples");
let last = { words: [] };

function card(stanza) {
  const source = stanza.model_written ? say("model-written") : [stanza.source, stanza.work].filter(Boolean).join(" · ");
  const quoted = verse(stanza);
  for (const word of quoted.querySelectorAll(".word")) {
    word.classList.toggle("found", stanza.words.some((found) => word.textContent.startsWith(found.replace(/འ$/, ""))));
  }
  return element("figure", {}, quoted, element("figcaption", {}, source));
}

function show() {
  const { words, stanzas, error } = last;
  const hint = (text) => element("p", { className: "hint" }, text);
  find("#examples-title").textContent = words.length ? say("examples-of", { words: words.join(", ") }) : say("examples");
  box.ariaBusy = String(words.length > 0 && !stanzas && !error);
  if (error) box.replaceChildren(hint(sayError(error)));
  else if (!stanzas?.length) box.replaceChildren(hint(!words.length ? say("examples-hint") : stanzas ? say("no-examples") : "…"));
  else box.replaceChildren(...stanzas.map(card), ...(stanzas[0].model_written ? [hint(say("no-library"))] : []));
}

export async function showExamples(words) {
  if (String(words) === String(last.words) && !last.error) return;
  const asked = (last = { words });
  show();
  if (words.length) Object.assign(asked, await call("find", { topics: [words.join(", ")] }).catch((error) => ({ error })));
  show();
}

export function openExamples() {
  on("readings", () => showExamples(readings()?.topics.map((reading) => reading.word) ?? []));
  on("back", () => showExamples(last.words));
  on("language", show);
  show();
}
