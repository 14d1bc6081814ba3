// This tab's work, and the drafts that all tabs share.
// A tab reloads from its own copy. When two tabs have one draft and either changes it, they part, and both are kept.
import { announce, find, newId } from "./common.js";
import { keys, read, remove, write } from "./storage.js";

const TAB = "tibpoem-tab";
const DRAFT = "tibpoem-draft-";
const FIRST_RELEASE = "tibpoem-studio-1";
const STORED_HISTORY = 100_000; // characters, each way; a site gets about five million

export const newLine = (fields) => ({ text: "", kind: "verse", opens: false, keep: false, pattern: "", ...fields, id: newId() });
export const inStanzas = (lines) => lines.map((line, at) => newLine({ ...line, opens: at % 4 === 0 }));
export const emptyStanza = () => inStanzas([{}, {}, {}, {}]);
export const textOf = (lines) => lines.map((line) => line.text).join("\n").trim();

export const drafts = () =>
  keys("localStorage")
    .filter((key) => key.startsWith(DRAFT))
    .map((key) => read("localStorage", key))
    .filter((draft) => Array.isArray(draft?.lines))
    .sort((one, other) => other.changed - one.changed);

function fromFirstRelease() {
  const old = read("localStorage", FIRST_RELEASE);
  const undos = old?.history?.map((desk) => JSON.stringify(inStanzas(desk.lines)));
  return old?.desk && { form: old.form, lines: inStanzas(old.desk.lines), undos };
}

export const state = {
  id: newId(),
  form: {},
  shown: {},
  poems: [],
  lines: emptyStanza(),
  undos: [], // each the lines as JSON, the latest last
  redos: [],
  ...(read("sessionStorage", TAB) ?? drafts()[0] ?? fromFirstRelease()),
};

function latest(steps) {
  let size = 0;
  return steps.slice(steps.findLastIndex((step, at) => (size += step.length) > STORED_HISTORY && at < steps.length - 1) + 1);
}

const toStore = () => ({ ...state, undos: latest(state.undos), redos: latest(state.redos) });

function isTakenOver() {
  const stored = read("localStorage", DRAFT + state.id);
  return stored && stored.revision !== state.revision;
}

function store() {
  if (isTakenOver()) state.id = newId();
  const draft = { ...toStore(), revision: newId() };
  const isStored = write("localStorage", DRAFT + state.id, draft);
  if (isStored) state.revision = draft.revision;
  write("sessionStorage", TAB, { ...draft, revision: state.revision });
  find("#unsaved").hidden = isStored;
}

export function save() {
  state.changed = Date.now();
  store();
}

// Keep a poem among the drafts, before another takes its place.
export function shelve(lines) {
  const text = textOf(lines);
  if (!text || state.poems.some((poem) => poem.lines.join("\n") === text)) return;
  const id = newId();
  write("localStorage", DRAFT + id, { id, changed: state.changed, form: state.form, lines });
  announce("drafts");
}

export function discard(draft) {
  remove("localStorage", DRAFT + draft.id);
  announce("drafts");
}

function followOtherTabs() {
  if (isTakenOver()) store();
  announce("drafts");
}

export function openState() {
  write("sessionStorage", TAB, toStore());
  addEventListener("storage", followOtherTabs);
  followOtherTabs();
}
