// The form, and the poems that it brings.
import { call, element, find, fromTemplate, reporting } from "./common.js";
import { openDesk, workOn } from "./desk.js";
import { save, state } from "./state.js";

const POEMS = 3;
const form = find("#request");
const status = find("#status");
const readings = find("#readings");

function formRequest() {
  const { topics, metre, style, acrostic, weave, stanzas } = Object.fromEntries(new FormData(form));
  return {
    topics: topics.trim() ? [topics] : [],
    metre: Number(metre) || null,
    style: style || null,
    acrostic: acrostic.trim() || null,
    weave: weave.trim() || null,
    stanzas: Number(stanzas) || null,
  };
}

function poemCard(poem) {
  const card = fromTemplate("#poem");
  const rows = poem.lines.flatMap((line, at) => [
    element("p", line, { lang: "bo" }),
    ...[poem.wylie, poem.pronunciation].map((reading) => element("p", reading[at], { className: "reading" })),
  ]);
  find(".verse", card).append(...rows);
  find("button", card).onclick = () => workOn(poem);
  return card;
}

const showPoems = () => find("#poems").replaceChildren(...state.poems.map(poemCard));

form.onsubmit = (event) => {
  event.preventDefault();
  reporting(status, async () => {
    const request = formRequest();
    const { poems } = await call("write", { ...request, n: POEMS });
    state.poems = poems.map((poem) => ({ ...poem, request }));
    save();
    showPoems();
  });
};
form.oninput = () => {
  state.form = Object.fromEntries(new FormData(form));
  save();
};
readings.checked = state.readings;
readings.onchange = () => {
  state.readings = readings.checked;
  save();
};

function restoreForm(names) {
  for (const name of names) {
    const field = form.elements[name];
    const value = state.form[name];
    if (value && (!field.options || [...field.options].some((option) => option.value === value))) field.value = value;
  }
}

restoreForm(["topics", "acrostic", "weave", "stanzas"]);
find("details").open = Boolean(state.form.acrostic || state.form.weave || state.form.stanzas);
showPoems();
openDesk(formRequest);
reporting(status, async () => {
  const model = await call("model");
  const options = (values, chosen) => values.map((value) => new Option(value, value, false, value === chosen));
  form.elements.metre.append(...options(model.metres, 7));
  form.elements.style.append(...options([...model.styles, "any"], model.default_style || "any"));
  restoreForm(["metre", "style"]);
});
