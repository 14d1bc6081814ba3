// What stands under a line: its count, its words in their feet, the checker's remarks, and a chosen word's synonyms.
import { button, element, find } from "./common.js";
import { showExamples } from "./examples.js";
import { meaningOf, say, sayRemark } from "./language.js";
import { withMeaning } from "./verse.js";

function wordPanel(word, accept) {
  const offers = word.synonyms.map((synonym) => button(synonym.word, () => accept(synonym.mended), { lang: "bo", className: "synonym" }));
  const seeExamples = () => {
    showExamples([word.headword]);
    find("#examples-title").scrollIntoView({ block: "nearest" });
  };
  return [
    element("p", {}, element("b", { lang: "bo" }, word.syllables.join("་")), ` ${meaningOf(word) || say("unknown-meaning")}`),
    word.headword && element("p", {}, element("span", {}, say(offers.length ? "synonyms" : "no-synonyms")), ...offers),
    word.headword && button(say("word-examples"), seeExamples, { className: "link" }),
  ].filter(Boolean);
}

function wordRow({ words, feet, problems, count, metre }, panel, accept) {
  const opensFoot = feet?.flatMap((foot) => foot.map((_, at) => at === 0)) ?? words.flatMap((word) => word.syllables.map(() => false));
  const faulty = new Set(problems.map((problem) => problem.syllable));
  let place = 0;
  const syllable = (text) => {
    const at = place++;
    const mark = opensFoot[at + 1] === false ? "་" : "";
    return element("span", { className: `${opensFoot[at] ? "foot" : ""} ${faulty.has(at) ? "faulty" : ""}` }, text + mark);
  };
  const choose = (word, chosen) => {
    const opens = chosen.ariaExpanded !== "true";
    for (const other of buttons) other.ariaExpanded = String(opens && other === chosen);
    panel.replaceChildren(...(opens ? wordPanel(word, accept) : []));
  };
  const buttons = words.map((word, at) => {
    const className = word.synonyms.length ? "word has-synonyms" : "word";
    const made = element("button", { className, lang: "bo", ariaExpanded: "false", tabIndex: at ? -1 : 0 }, ...word.syllables.map(syllable));
    made.onclick = () => choose(word, made);
    made.onkeydown = ({ key }) => buttons[at + { ArrowLeft: -1, ArrowRight: 1 }[key]]?.focus();
    return withMeaning(word, made);
  });
  const counted = count && element("span", { className: count === metre ? "count" : "count problem", title: say("count") }, count);
  return element("div", { className: "words" }, counted, ...buttons);
}

// `accept` takes the line as a suggestion or a synonym would leave it.
export function verdictParts(verdict, accept) {
  const panel = element("div", { className: "panel" });
  const remark = (className) => (found) => {
    const mend = found.mended && button(say("accept", { right: found.suggestion }), () => accept(found.mended), { className: "accept" });
    return element("p", { className }, element("span", {}, sayRemark(found)), mend);
  };
  return [
    verdict.words.length > 0 && wordRow(verdict, panel, accept),
    verdict.has_gap && element("p", { className: "note" }, say("has-gap")),
    panel,
    ...verdict.problems.map(remark("problem")),
    ...verdict.notes.map(remark("note")),
  ];
}
