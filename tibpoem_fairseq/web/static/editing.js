// The edits that can be made to the poem's lines.
import { amend, change } from "./history.js";
import { call } from "./server.js";
import { newLine, shelve, state, textOf } from "./state.js";

export const placeOf = (id) => state.lines.findIndex((line) => line.id === id);
export const lineWith = (id) => state.lines[placeOf(id)];
export const setFields = (id, fields, step) => change(() => Object.assign(lineWith(id), fields), step);
const typed = (text) => ({ text, keep: text.trim() !== "", pattern: "" });
export const setText = (id, text, step) => setFields(id, typed(text), step);

function endsFullStanza(at) {
  const start = state.lines.findLastIndex((line, place) => place <= at && (line.opens || !place));
  const verse = state.lines.slice(start, at + 1).filter((line) => line.kind === "verse");
  return verse.length === 4 && at === state.lines.length - 1;
}

// What stands after `cut` goes on a new line. At the line's very start, the new line goes above.
export function breakLine(at, cut) {
  const line = state.lines[at];
  const rest = line.text.slice(cut).trim();
  change((lines) => {
    if (cut === 0 && rest) return insertAbove(lines, at);
    lines.splice(at + 1, 0, newLine({ ...typed(rest), opens: !rest && endsFullStanza(at) }));
    if (rest) Object.assign(line, typed(line.text.slice(0, cut).trim()));
  });
}

function insertAbove(lines, at) {
  lines.splice(at, 0, newLine({ opens: lines[at].opens }));
  lines[at + 1].opens = false;
}

export const insertLine = (at, isAbove) => change((lines) => (isAbove ? insertAbove(lines, at) : lines.splice(at + 1, 0, newLine())));

export function deleteLine(at) {
  change((lines) => {
    const [gone] = lines.splice(at, 1);
    if (gone.opens && lines[at]) lines[at].opens = true;
  });
}

// The poem with `added` at a line: in its place if `replaces`, else after it. Empty lines there are used up.
function withLines(lines, at, added, replaces) {
  const start = replaces || !lines[at].text.trim() ? at : at + 1;
  let end = at + 1;
  while (end < start + added.length && lines[end] && !lines[end].text.trim()) end++;
  const isStanza = added.filter((line) => line.kind === "verse").length >= 4;
  const opens = (line, place) => (place ? line.opens : start === at ? lines[at].opens : isStanza);
  const rest = lines.slice(end).map((line, place) => ({ ...line, opens: line.opens || (!place && isStanza) }));
  return [...lines.slice(0, start), ...added.map((line, place) => ({ ...line, opens: opens(line, place) })), ...rest];
}

// Have the server read `text` as `check` would, and hand its lines to `place`, unless the poem has changed meanwhile.
async function readLines(text, place) {
  const before = JSON.stringify(state.lines);
  const { lines } = await call("desk/paste", { text });
  if (before === JSON.stringify(state.lines)) place(lines.map(newLine));
}

export function divideLine(id) {
  const place = (read) => read.length && change((lines) => (state.lines = withLines(lines, placeOf(id), read, true)));
  return readLines(lineWith(id).text, place);
}

const withoutIds = (lines) => JSON.stringify(lines.map(({ text, kind, opens }) => [text, kind, opens]));

// Pasted text is on the page at once, row by row, so that none is lost if the server cannot read it into lines.
// Several lines pasted into the first line are a new poem. Gives whether they replaced one.
export async function paste(id, text, from, to) {
  const [before, at] = [structuredClone(state.lines), placeOf(id)];
  const own = before[at].text;
  const rows = text.split(/\r\n|[\n\r\v\u2028\u2029]/);
  const filled = rows.flatMap((row, place) => (row.trim() ? newLine({ ...typed(row.trim()), opens: !rows[place - 1]?.trim() }) : []));
  let isSeveral = false;
  const withSeveral = (added) => {
    if (!at && !isSeveral) shelve(before);
    isSeveral = true;
    return at ? withLines(before, at, added, to - from === own.length) : added;
  };
  if (filled.length > 1) change(() => (state.lines = withSeveral(filled)));
  else setText(id, own.slice(0, from) + rows.join("") + own.slice(to));
  const place = (read) => read.length > (isSeveral ? 0 : 1) && withoutIds(read) !== withoutIds(filled) && amend(withSeveral(read));
  await readLines(text, place).catch(() => {});
  return !at && isSeveral && textOf(before) !== "";
}
