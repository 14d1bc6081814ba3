// Asking the model for lines. What the user changes in the meantime stays as they left it.
import { button } from "./common.js";
import { lineWith, placeOf, setFields } from "./editing.js";
import { formRequest } from "./form.js";
import { change } from "./history.js";
import { say } from "./language.js";
import { readForm } from "./readings.js";
import { state } from "./state.js";

async function ask(call, only) {
  const [asked, request] = [structuredClone(state.lines), formRequest()];
  const unread = await readForm();
  if (unread) throw unread;
  const { lines } = await call("desk/rewrite", { lines: asked, request, only });
  return lines.map((written) => ({ ...written, line: asked[written.at] }));
}

const isUntouched = ({ line }) => JSON.stringify(line) === JSON.stringify(lineWith(line.id));

export async function rewriteRest(call) {
  const written = await ask(call, null);
  if (!written.length) return say("all-kept");
  const usable = written.filter(isUntouched);
  change(() => usable.forEach(({ line, offers, pattern }) => Object.assign(lineWith(line.id), { text: offers[0], keep: false, pattern })));
  return usable.length < written.length ? say("changed-meanwhile") : "";
}

export async function otherLines(call, id, box, onChosen) {
  const [{ line, offers, pattern }] = await ask(call, placeOf(id));
  const choose = (text) => {
    setFields(id, { text, keep: true, pattern });
    onChosen();
  };
  const others = offers.filter((text) => text !== line.text);
  box.replaceChildren(...others.map((text) => button(text, () => choose(text), { lang: "bo" })));
  return others.length ? "" : say("no-others");
}
