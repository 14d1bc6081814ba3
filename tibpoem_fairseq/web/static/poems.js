// New poems to choose from.
import { button, element, find, on } from "./common.js";
import { form, formRequest, goTo } from "./form.js";
import { replacePoem } from "./history.js";
import { say } from "./language.js";
import { focusLine } from "./lines.js";
import { readForm } from "./readings.js";
import { tell, working } from "./server.js";
import { inStanzas, save, state } from "./state.js";
import { verse } from "./verse.js";

const POEMS = 3;
const status = find("#status");

function card(poem) {
  const workOn = () => {
    replacePoem(inStanzas(poem.lines.map((text) => ({ text }))));
    focusLine(0);
  };
  return element("article", {}, verse(poem), button(say("work-on"), workOn));
}

const show = () => find("#poems").replaceChildren(...state.poems.map(card));

function writePoems(event) {
  event.preventDefault();
  const { stanzas } = form.elements;
  if (!stanzas.validity.valid) {
    goTo("stanzas");
    return tell(status, say("bad-stanzas", { most: stanzas.max }), true);
  }
  const request = { ...formRequest(), stanzas: Number(stanzas.value) || null, n: POEMS };
  working(status, async (call) => {
    const unread = await readForm();
    if (unread) throw unread;
    state.poems = (await call("write", request)).poems;
    save();
    show();
  });
}

export function openPoems() {
  form.onsubmit = writePoems;
  on("language", show);
  show();
}
