// How the form's topics and name were read, with the other things that they could mean.
import { afterPause, announce, button, element, find, on } from "./common.js";
import { fillForm, formRequest } from "./form.js";
import { meaningOf, say, sayError } from "./language.js";
import { call } from "./server.js";

const TYPING_PAUSE = 250; // milliseconds
const box = find("#readings");
let last = { asked: null };

const subject = ({ topics, weave } = formRequest()) => JSON.stringify({ topics, weave });
const tibetan = (text) => element("b", { lang: "bo" }, text);
const briefly = (sense) => meaningOf(sense).split(/, (?![^(]*\))|、(?![^（]*）)/)[0];
// Null until the form as it stands has been read.
export const readings = () => (last.asked === subject() && last.reply) || null;

function topicRow(reading, all) {
  const choose = (sense) => fillForm({ topics: all.map((other) => (other === reading ? sense.word : other.typed)).join(", ") });
  const offer = (sense) => element("button", { type: "button", onclick: () => choose(sense) }, tibetan(sense.word), ` ${meaningOf(sense)}`);
  const meaning = reading.senses.slice(0, 2).map(briefly).join("; ");
  const typed = reading.typed === reading.word ? "" : `${reading.typed}: `;
  const read = element("span", { className: "read" }, typed, tibetan(reading.word), meaning && ` ‘${meaning}’`);
  return element("p", {}, read, reading.others.length > 0 && element("span", {}, say("or")), ...reading.others.map(offer));
}

function errorRow(error) {
  const { word, nearest = [] } = error.arguments ?? {};
  const offers = error.key === "unknown-word" ? nearest : [];
  const offer = (near) => button(near, () => fillForm({ topics: formRequest().topics[0].replace(word, () => near) }));
  const advice = nearest.length > 0 && element("span", {}, say("nearest"), offers.length ? "" : ` ${nearest.join(", ")}`);
  return element("p", {}, element("span", { className: "problem" }, sayError(error)), advice, ...offers.map(offer));
}

function show() {
  box.inert = last.asked !== subject();
  const { topics = [], weave } = last.reply ?? {};
  const name = weave && weave.typed !== weave.word && element("span", { className: "read" }, `${weave.typed}: `, tibetan(weave.word));
  const rows = [...topics.map((reading) => topicRow(reading, topics)), ...(name ? [element("p", {}, name)] : [])];
  box.replaceChildren(...(last.error ? [errorRow(last.error)] : rows));
}

// Gives the error, if the form cannot be read.
export async function readForm() {
  const asked = subject();
  if (asked === last.asked) return last.error;
  const outcome = await call("readings", JSON.parse(asked)).then((reply) => ({ reply }), (error) => ({ error }));
  if (asked === subject() && asked !== last.asked) {
    last = outcome.error?.key === "not-answering" ? { asked: null } : { asked, ...outcome };
    show();
    announce("readings");
  }
  return outcome.error;
}

export function openReadings() {
  on("form back", afterPause(TYPING_PAUSE, readForm));
  on("form", () => (box.inert = last.asked !== subject()));
  on("language", show);
}
