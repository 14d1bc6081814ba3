// The poem being worked on: keeping, editing, rewriting and scanning its lines.
import { call, element, find, fromTemplate, reporting } from "./common.js";
import { asPicture, asText, download } from "./export.js";
import { emptyDesk, emptyLines, remember, save, state, undo } from "./state.js";

const ALTERNATIVES = 4;
const TYPING_PAUSE = 120; // milliseconds
const list = find("#lines");
const status = find("#desk-status");
const texts = () => state.desk.lines.map((line) => line.text);
const isWhole = (text) => text.trim() !== "" && !/[_*]/.test(text);
let formRequest, scanTimer, lineBeingTyped;

function showScansion(box, line) {
  if (!line) return box.replaceChildren();
  const remark = (className) => ({ message }) => element("p", message, { className });
  box.replaceChildren(
    element("span", line.counts[0], { className: line.counts[0] === line.metre ? "count" : "count problem" }),
    ...line.feet[0].map((foot) => element("span", foot.join("་"), { className: "foot", lang: "bo" })),
    ...line.problems.map(remark("problem")),
    ...line.notes.map(remark("note")),
  );
}

async function scan() {
  const asked = texts();
  const whole = asked.map((text) => (isWhole(text) ? text : ""));
  // With few lines to go by, the metre that the poem was written in decides.
  const metre = whole.filter(Boolean).length < 3 ? state.desk.request?.metre : null;
  const { lines } = await call("scan", { lines: whole, metre }).catch(() => ({}));
  if (lines && String(asked) === String(texts())) lines.forEach((line, at) => showScansion(find(".scansion", list.children[at]), line));
}

function changed() {
  save();
  find("#undo").disabled = !state.history.length;
  for (const id of ["#copy", "#save-text", "#save-picture"]) find(id).disabled = !texts().join("").trim();
  clearTimeout(scanTimer);
  scanTimer = setTimeout(scan, TYPING_PAUSE);
}

function change(edit, focusLine) {
  remember();
  edit();
  render();
  if (focusLine !== undefined) find("textarea", list.children[focusLine]).focus();
}

async function write(isGiven, n) {
  const asked = String(texts());
  const rows = state.desk.lines.map((line, at) => (isGiven(line, at) && line.text.trim()) || "*");
  const request = { ...(state.desk.request ?? formRequest()), template: rows.join("\n"), stanzas: null, n };
  if (rows.some(isWhole)) request.metre = null;
  const { poems } = await call("write", request);
  if (asked !== String(texts())) throw new Error("You changed the poem meanwhile, so it was left as it is.");
  return poems;
}

async function rewriteRest() {
  if (state.desk.lines.every((line) => line.keep && isWhole(line.text))) return "Every line is kept. Untick one to rewrite it.";
  const [poem] = await write((line) => line.keep, 1);
  change(() => {
    state.desk.lines = poem.lines.map((text, at) => {
      const line = state.desk.lines[at];
      return line?.keep && isWhole(line.text) ? line : { text, keep: false };
    });
  });
}

async function offerAlternatives(at) {
  const poems = await write((line, index) => index !== at || !isWhole(line.text), ALTERNATIVES);
  const buttons = [...new Set(poems.map((poem) => poem.lines[at]))].map((text) =>
    element("button", text, { lang: "bo", onclick: () => change(() => (state.desk.lines[at] = { text, keep: true }), at) }),
  );
  find(".alternatives", list.children[at]).replaceChildren(...buttons);
  buttons[0].focus();
}

function pasteLines(event, at) {
  const pasted = event.clipboardData.getData("text");
  const rows = pasted.split(/[\r\n]+|(?<=། ?།) *(?=[^\s།])|(?<=[ཀག] །) *(?=[^\s།])/).map((row) => row.trim()).filter(Boolean);
  if (rows.length < 2) return;
  event.preventDefault();
  change(() => {
    while (state.desk.lines.length < at + rows.length) state.desk.lines.push(...emptyLines());
    rows.forEach((text, offset) => (state.desk.lines[at + offset] = { text, keep: true }));
  }, at);
}

function lineItem(line, at) {
  const item = fromTemplate("#line");
  const [keep, input, others] = [".keep", "textarea", ".others"].map((selector) => find(selector, item));
  Object.assign(keep, { checked: line.keep, ariaLabel: `Keep line ${at + 1}` });
  Object.assign(input, { value: line.text, ariaLabel: `Line ${at + 1}` });
  others.ariaLabel = `Other lines for line ${at + 1}`;
  keep.onchange = () => {
    line.keep = keep.checked;
    changed();
  };
  input.oninput = () => {
    if (lineBeingTyped !== line) remember(); // one undo for a whole spell of typing
    lineBeingTyped = line;
    line.text = input.value.replaceAll("\n", " ");
    line.keep = keep.checked = line.text.trim() !== "";
    changed();
  };
  input.onblur = () => (lineBeingTyped = null);
  input.onpaste = (event) => pasteLines(event, at);
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    find("textarea", item.nextElementSibling ?? item).focus();
  };
  others.onclick = () => reporting(status, () => offerAlternatives(at));
  return item;
}

function render() {
  list.replaceChildren(...state.desk.lines.map(lineItem));
  changed();
}

export function workOn(poem) {
  change(() => (state.desk = { lines: poem.lines.map((text) => ({ text, keep: false })), request: poem.request }), 0);
}

// `currentRequest` gives the form's topic and style, for a poem that the user starts by hand.
export function openDesk(currentRequest) {
  formRequest = currentRequest;
  const actions = {
    rewrite: rewriteRest,
    undo: () => void (undo(), render()),
    add: () => change(() => state.desk.lines.push(...emptyLines()), state.desk.lines.length),
    clear: () => change(() => (state.desk = emptyDesk()), 0),
    copy: () => navigator.clipboard.writeText(asText(texts())).then(() => "Copied."),
    "save-text": () => download(new Blob([asText(texts())], { type: "text/plain;charset=utf-8" }), "poem.txt"),
    "save-picture": async () => download(await asPicture(texts()), "poem.png"),
  };
  for (const [id, action] of Object.entries(actions)) find(`#${id}`).onclick = () => reporting(status, action);
  render();
}
