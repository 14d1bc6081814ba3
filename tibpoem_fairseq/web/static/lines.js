// The poem's lines on the page. Each keeps its element for as long as it lives, and with it the caret.
import { checked } from "./checking.js";
import { button, draw, find, on } from "./common.js";
import { breakLine, deleteLine, divideLine, insertLine, lineWith, paste, placeOf, setFields, setText } from "./editing.js";
import { endStep } from "./history.js";
import { say, sayError, translate } from "./language.js";
import { otherLines } from "./rewriting.js";
import { stop, tell, working } from "./server.js";
import { state } from "./state.js";
import { verdictParts } from "./verdict.js";

const list = find("#lines");
const items = new Map(); // by the line's id
const judged = new WeakMap(); // the text that an item's verdict is about

export function focusLine(at, caret = Infinity) {
  const input = find("textarea", list.children[Math.max(0, Math.min(at, list.children.length - 1))]);
  input.focus();
  input.selectionStart = input.selectionEnd = Math.min(caret, input.value.length);
}

function pressEnter(at, input) {
  const [cut, next] = [input.selectionEnd, state.lines[at + 1]];
  if (!next || next.text || input.value.slice(cut).trim()) breakLine(at, cut);
  focusLine(at + 1, 0);
}

function pressKey(event, at) {
  const { value, selectionStart, selectionEnd } = event.target;
  if (event.isComposing || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Backspace" && !value && state.lines.length > 1) {
    deleteLine(at);
    focusLine(at - 1);
  } else if (event.key === "ArrowUp" && !selectionEnd) focusLine(at - 1, 0);
  else if (event.key === "ArrowDown" && selectionStart === value.length) focusLine(at + 1);
  else return;
  event.preventDefault();
}

function takeTyping(input, id) {
  input.onbeforeinput = (event) => {
    if (input.selectionStart !== input.selectionEnd && !event.isComposing) endStep();
    if (!["insertLineBreak", "insertParagraph"].includes(event.inputType)) return;
    event.preventDefault();
    pressEnter(placeOf(id), input);
  };
  input.oninput = ({ inputType = "" }) => setText(id, input.value.replaceAll("\n", " "), `${id} ${inputType.startsWith("delete")}`);
  input.onblur = endStep;
  input.onkeydown = (event) => pressKey(event, placeOf(id));
  input.onpaste = async (event) => {
    const [text, at, from] = [event.clipboardData.getData("text"), placeOf(id), input.selectionStart];
    if (!text.trim()) return;
    event.preventDefault();
    const after = input.value.length - input.selectionEnd;
    const pasting = paste(id, text, from, input.selectionEnd);
    focusLine(at, input.isConnected ? input.value.length - after : Infinity);
    if (await pasting) tell(find("#desk-status"), say("replaced"));
    if (document.activeElement === document.body) focusLine(at);
  };
}

function tools(id, status) {
  const { kind, opens } = lineWith(id);
  const tool = (key, act, focusOffset = 0) => {
    const use = async () => {
      const at = placeOf(id);
      showTools(id, false);
      await Promise.resolve(act(at)).catch((error) => tell(status, sayError(error), true));
      focusLine(at + focusOffset);
    };
    return button(say(key), use, { name: key });
  };
  return [
    tool("insert-above", (at) => insertLine(at, true)),
    tool("insert-below", (at) => insertLine(at, false), 1),
    placeOf(id) > 0 && tool(opens ? "join-stanza" : "open-stanza", () => setFields(id, { opens: !opens })),
    tool(kind === "verse" ? "as-heading" : "as-verse", () => setFields(id, { kind: kind === "verse" ? "heading" : "verse" })),
    tool("divide", () => divideLine(id)),
    tool("delete-line", deleteLine),
  ].filter(Boolean);
}

function showTools(id, isOpen) {
  const item = items.get(id);
  find(".more", item).ariaExpanded = String(isOpen);
  find(".line-tools", item).replaceChildren(...(isOpen ? tools(id, find(".status", item)) : []));
}

function newItem(id) {
  const item = find("#line").content.firstElementChild.cloneNode(true);
  const [keep, more, offers, status] = [".keep", ".more", ".offers", ".status"].map((selector) => find(selector, item));
  translate(item);
  takeTyping(find("textarea", item), id);
  keep.onchange = () => setFields(id, { keep: keep.checked });
  more.onclick = () => showTools(id, more.ariaExpanded !== "true");
  find(".others", item).onclick = () => working(status, (call) => otherLines(call, id, offers, () => focusLine(placeOf(id))));
  return item;
}

function withdrawOffers(item) {
  find(".offers", item).replaceChildren();
  const status = find(".status", item);
  if (find(".working", status)) stop(status);
  else tell(status);
}

function showLine(item, line, number) {
  const input = find("textarea", item);
  if (input.parentElement.dataset.text !== line.text) withdrawOffers(item);
  if (input.value !== line.text) input.value = line.text;
  input.parentElement.dataset.text = line.text;
  item.className = `${line.kind === "verse" ? "" : "not-verse"} ${line.opens ? "opens" : ""}`;
  input.ariaLabel = say("line", { number });
  Object.assign(find(".keep", item), { checked: line.keep, ariaLabel: say("keep-line", { number }) });
  find(".others", item).ariaLabel = say("others-for-line", { number });
  find(".more", item).ariaLabel = find(".more", item).title = say("more-for-line", { number });
  find(".kind", item).textContent = line.kind === "verse" ? "" : say(`kind.${line.kind}`);
  const release = () => button(say("release"), () => setFields(line.id, { pattern: "" }), { className: "link" });
  draw(find(".pattern", item), line.pattern, () => (line.pattern ? [say("pattern", line), " ", release()] : []));
}

// Until the new verdicts come, the old ones hold their room; the style sheet hides them.
function showVerdicts() {
  const { lines, error } = checked() ?? {};
  list.ariaBusy = String(!lines && !error);
  find("#unchecked").textContent = error && error.key !== "not-answering" ? `${say("unchecked")} ${sayError(error)}` : "";
  state.lines.forEach(({ id, text }, at) => {
    const [box, verdict] = [find(".verdict", items.get(id)), lines?.[at]];
    const accept = (mended) => {
      setText(id, mended);
      focusLine(placeOf(id));
    };
    if (lines || error) {
      draw(box, [text, verdict], () => (verdict ? verdictParts(verdict, accept) : []));
      judged.set(box, text);
    }
    box.inert = judged.get(box) !== text;
  });
}

function showLines() {
  const ids = new Set(state.lines.map((line) => line.id));
  for (const [id, item] of items) {
    if (ids.has(id)) continue;
    withdrawOffers(item);
    items.delete(id);
    item.remove();
  }
  let next = list.firstElementChild;
  state.lines.forEach((line, at) => {
    if (!items.has(line.id)) items.set(line.id, newItem(line.id));
    const item = items.get(line.id);
    if (item === next) next = next.nextElementSibling;
    else list.insertBefore(item, next);
    showLine(item, line, at + 1);
  });
  showVerdicts();
}

export function openLines() {
  on("poem language", showLines);
  on("verdicts form back", showVerdicts);
  on("form", () => items.forEach(withdrawOffers));
  showLines();
}
