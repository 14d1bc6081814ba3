// Finished verse, with a word's meaning shown to whoever points at it.
import { element, find } from "./common.js";
import { meaningOf, say } from "./language.js";

const EDGE = 8; // pixels
const tip = find("#tip");

export function withMeaning(word, part) {
  part.dataset.meaning = meaningOf(word) || say("unknown-meaning");
  return part;
}

export function verse({ glossed, wylie, pronunciation }) {
  const word = (one) => withMeaning(one, element("span", { className: "word", tabIndex: -1 }, one.text));
  const line = (words, at) => {
    const spelt = [wylie, pronunciation].map((rows) => rows && element("p", { className: "spelt", lang: "bo-Latn" }, rows[at]));
    return element("div", {}, element("p", { lang: "bo" }, ...words.map(word)), ...spelt);
  };
  return element("div", { className: "verse" }, ...glossed.map(line));
}

function showTip({ target }) {
  const word = target.closest?.("[data-meaning]");
  tip.hidden = !word;
  if (!word) return;
  tip.textContent = word.dataset.meaning;
  tip.style.left = "0";
  const { left, top } = word.getClientRects()[0];
  tip.style.left = `${scrollX + Math.max(EDGE, Math.min(left, document.documentElement.clientWidth - tip.offsetWidth - EDGE))}px`;
  tip.style.top = `${scrollY + top - tip.offsetHeight}px`;
}

export function openTips() {
  for (const name of ["pointerover", "focusin"]) document.addEventListener(name, showTip);
  for (const name of ["keydown", "input"]) document.addEventListener(name, () => (tip.hidden = true));
}
