// Changing the poem, a step at a time, and going back and forth over the steps.
import { announce } from "./common.js";
import { emptyStanza, save, shelve, state } from "./state.js";

const MOST_STEPS = 500;
let openStep = null;

function changed() {
  if (!state.lines.length) state.lines = emptyStanza();
  save();
  announce("poem");
}

// Changes that follow each other under one `step` name are undone together, as a spell of typing is.
export function change(edit, step = null) {
  const before = JSON.stringify(state.lines);
  edit(state.lines);
  if (before === JSON.stringify(state.lines)) return;
  if (step === null || step !== openStep) state.undos = [...state.undos.slice(1 - MOST_STEPS), before];
  state.redos = [];
  openStep = step;
  changed();
}

// Give the last step another outcome.
export function amend(lines) {
  state.lines = lines;
  changed();
}

export function replacePoem(lines) {
  shelve(state.lines);
  change(() => (state.lines = lines));
}

export const endStep = () => (openStep = null);

function move(from, to) {
  if (!from.length) return;
  to.push(JSON.stringify(state.lines));
  state.lines = JSON.parse(from.pop());
  endStep();
  changed();
}

export const undo = () => move(state.undos, state.redos);
export const redo = () => move(state.redos, state.undos);
