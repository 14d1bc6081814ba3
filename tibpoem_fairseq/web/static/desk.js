// Round the poem's lines: what applies to them, the tools, and the earlier poems.
import { check, checked } from "./checking.js";
import { button, draw, element, find, on } from "./common.js";
import { asPicture, asText, download } from "./export.js";
import { fillForm, formRequest, goTo } from "./form.js";
import { change, redo, replacePoem, undo } from "./history.js";
import { say, sayError, sayName } from "./language.js";
import { focusLine } from "./lines.js";
import { readings } from "./readings.js";
import { rewriteRest } from "./rewriting.js";
import { tell, working } from "./server.js";
import { discard, drafts, emptyStanza, state, textOf } from "./state.js";

const PREVIEW = 80; // characters
const status = find("#desk-status");

function showWhatApplies() {
  const [request, read] = [formRequest(), readings()];
  const ownMetres = new Set(checked()?.lines?.map((verdict) => verdict?.metre).filter(Boolean));
  const values = {
    topics: read?.topics.map((reading) => reading.word).join(", ") ?? request.topics[0],
    occasion: request.occasion && sayName("occasion", request.occasion),
    metre: request.metre ?? (ownMetres.size ? say("own-metre", { metre: [...ownMetres].join(", ") }) : say("automatic")),
    style: request.style && sayName("style", request.style),
    weave: read?.weave?.word ?? request.weave,
    acrostic: request.acrostic,
    effort: request.effort !== "normal" && request.effort && sayName("effort", request.effort),
  };
  const chip = ([name, value]) => value && button(say("setting", { name: say(`short.${name}`), value }), () => goTo(name), { name });
  draw(find("#applies"), values, () => [element("span", {}, say("applies")), ...Object.entries(values).map(chip)]);
}

function showTools() {
  find("#undo").disabled = !state.undos.length;
  find("#redo").disabled = !state.redos.length;
  for (const id of ["#copy", "#save-text", "#save-picture"]) find(id).disabled = !textOf(state.lines);
}

// Drafts with the same poem are shown, and deleted, as one.
function showDrafts() {
  const byText = new Map();
  for (const draft of drafts()) byText.set(textOf(draft.lines), [...(byText.get(textOf(draft.lines)) ?? []), draft]);
  for (const shown of ["", textOf(state.lines)]) byText.delete(shown);
  const row = ([text, [draft, ...same]]) => {
    const open = () => {
      replacePoem(draft.lines);
      fillForm({ ...Object.fromEntries(Object.keys(state.form).map((name) => [name, ""])), ...draft.form });
      focusLine(0);
    };
    const remove = () => confirm(say("confirm-delete")) && [draft, ...same].forEach(discard);
    const when = new Date(draft.changed).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
    const preview = button(text.slice(0, PREVIEW), open, { className: "open", lang: "bo" });
    return element("li", {}, preview, element("span", {}, when), button(say("delete"), remove, { className: "link" }));
  };
  find("#earlier").hidden = !byText.size;
  draw(find("#drafts"), [...byText.values()].map((same) => same.map(({ id, changed }) => [id, changed])), () => [...byText].map(row));
}

// Wylie leaves the page as Tibetan. Without the server the lines go as they were typed, and the user is told.
async function send(deliver, done = "") {
  const { lines } = checked() ?? (await check());
  const text = asText(state.lines.map((line, at) => ({ ...line, text: lines?.[at]?.written ?? line.text })));
  const isAsTyped = state.lines.some((line, at) => line.kind === "verse" && /[a-z]/i.test(lines?.[at]?.written ?? line.text));
  try {
    await deliver(text);
    tell(status, isAsTyped ? say("as-typed") : done, isAsTyped);
  } catch (error) {
    tell(status, sayError(error), true);
  }
}

function step(move) {
  const before = state.lines.map((line) => JSON.stringify(line));
  const wasTyping = document.activeElement.matches("textarea");
  move();
  const at = state.lines.findIndex((line, place) => JSON.stringify(line) !== before[place]);
  if (wasTyping && (at >= 0 || before.length !== state.lines.length)) focusLine(at < 0 ? Infinity : at);
}

// The browser's own undo knows nothing of rewritten lines, and would reach from a line into the form.
function takeOverUndo() {
  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.target.matches("#request input")) return;
    const key = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code.slice(3).toLowerCase(); // a Tibetan keyboard has no z
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    step(key === "y" || event.shiftKey ? redo : undo);
  });
  document.addEventListener("beforeinput", (event) => {
    const move = { historyUndo: undo, historyRedo: redo }[event.inputType];
    const isInLine = document.activeElement.matches("textarea");
    if (!move || !(isInLine || event.target !== document.activeElement)) return;
    event.preventDefault();
    if (isInLine) step(move);
  });
}

export function openDesk() {
  const actions = {
    rewrite: ({ detail: clicks }) => clicks < 2 && working(status, rewriteRest),
    undo,
    redo,
    add: () => {
      change((lines) => lines.push(...emptyStanza()));
      focusLine(state.lines.length - 4);
    },
    clear: () => {
      replacePoem(emptyStanza());
      focusLine(0);
    },
    copy: () => send((text) => navigator.clipboard.writeText(text), say("copied")),
    "save-text": () => send((text) => download(new Blob([text], { type: "text/plain;charset=utf-8" }), "poem.txt")),
    "save-picture": () => send(async (text) => download(await asPicture(text), "poem.png")),
  };
  for (const [id, action] of Object.entries(actions)) find(`#${id}`).addEventListener("click", action);
  takeOverUndo();
  on("poem", () => find(".working", status) || tell(status));
  on("poem", showTools);
  on("form readings verdicts language", showWhatApplies);
  on("drafts verdicts language", showDrafts);
  for (const show of [showTools, showWhatApplies, showDrafts]) show();
}
