// Keeping the checker's verdicts in step with the poem. A verdict holds only for the very poem and metre that were sent.
import { afterPause, announce, on } from "./common.js";
import { formRequest } from "./form.js";
import { call } from "./server.js";
import { state } from "./state.js";

const TYPING_PAUSE = 120; // milliseconds
let last = { asked: null };
let underWay = null;

const question = () => JSON.stringify({ lines: state.lines.map(({ text, kind, opens }) => ({ text, kind, opens })), metre: formRequest().metre });

// `{lines}` or `{error}` for the poem as it stands; null while that is not known.
export const checked = () => (last.asked === question() ? last : null);

async function ask() {
  const asked = question();
  const outcome = await call("desk/verdicts", JSON.parse(asked)).catch((error) => ({ error }));
  last = { asked, ...outcome };
  underWay = null;
  announce("verdicts");
}

// One question at a time, until the answer is about the poem as it stands.
export async function check() {
  while (!checked()) await (underWay ??= ask());
  return checked();
}

export function openChecking() {
  on("poem form", afterPause(TYPING_PAUSE, check));
  on("back", () => {
    last = { asked: null };
    check();
  });
  check();
}
