// The form. Whatever it shows is what applies, to new poems and to the one on the desk.
import { announce, find, on } from "./common.js";
import { say, sayName } from "./language.js";
import { call } from "./server.js";
import { save, state } from "./state.js";

export const form = find("#request");
const CHOICES = ["occasion", "metre", "style", "effort"];
let model = null;

export function formRequest() {
  const typed = (name) => (state.form[name] ?? "").trim() || null;
  const chosen = (name) => (model ? form.elements[name].value : state.form[name]) || null;
  return {
    topics: typed("topics") ? [typed("topics")] : [],
    acrostic: typed("acrostic"),
    weave: typed("weave"),
    ...Object.fromEntries(CHOICES.map((name) => [name, chosen(name)])),
    metre: Number(chosen("metre")) || null,
  };
}

export function fillForm(values) {
  state.form = { ...state.form, ...values };
  showForm();
  save();
  announce("form");
}

export function goTo(name) {
  const field = form.elements[name];
  field.closest("details")?.setAttribute("open", "");
  field.focus();
}

function showChoices() {
  const named = (kind, names) => names.map((name) => new Option(sayName(kind, name), name));
  const choices = {
    occasion: [[new Option(say("none"), ""), ...named("occasion", model.occasions)], ""],
    metre: [[new Option(say("automatic"), ""), ...named("metre", model.metres)], ""],
    style: [named("style", [...model.styles, "any"]), model.default_style || "any"],
    effort: [named("effort", model.efforts), "normal"],
  };
  for (const [name, [options, usual]] of Object.entries(choices)) {
    const field = form.elements[name];
    field.replaceChildren(...options);
    field.value = options.some((option) => option.value === state.form[name]) ? state.form[name] : usual;
    field.closest("label").hidden = options.length < 2;
  }
}

function showForm() {
  for (const field of form.querySelectorAll("input")) field.value = state.form[field.name] ?? "";
  if (state.form.acrostic || state.form.weave || state.form.stanzas) find("details", form).open = true;
  if (model) showChoices();
}

async function learnModel() {
  model = await call("model").catch(() => model);
  if (model) showChoices();
  announce("form");
}

export function openForm() {
  form.oninput = form.onchange = ({ target }) => {
    if (state.form[target.name] === target.value) return;
    state.form[target.name] = target.value;
    save();
    announce("form");
  };
  on("language", () => model && showChoices());
  on("back", learnModel);
  showForm();
  learnModel();
}
