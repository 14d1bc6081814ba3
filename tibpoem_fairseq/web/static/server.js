// Asking the server, and showing how that goes.
import { announce, button, element, find, newId } from "./common.js";
import { say, sayError } from "./language.js";

const RETRY = 1000; // milliseconds
const PATIENCE = 20_000; // for anything but writing
const LOOK_EVERY = 400;
const banner = find("#stopped");
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

async function waitForServer() {
  if (!banner.hidden) return;
  banner.hidden = false;
  for (await pause(RETRY); !banner.hidden; await pause(RETRY)) await call("model").catch(() => {});
}

export async function call(path, body, signal = AbortSignal.timeout(PATIENCE)) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, text;
  try {
    response = await fetch(`/api/${path}`, { ...sent, signal });
    text = await response.text();
  } catch (error) {
    if (signal.reason?.name !== "AbortError") waitForServer();
    throw Object.assign(new Error(error.message), { key: "not-answering" });
  }
  if (!banner.hidden) {
    banner.hidden = true;
    announce("back");
  }
  const reply = response.headers.get("Content-Type") === "application/json" ? JSON.parse(text) : { error: text };
  if (!response.ok) throw Object.assign(new Error(reply.error), reply);
  return reply;
}

export function tell(status, text = "", isError = false) {
  status.replaceChildren(text);
  status.classList.toggle("error", isError);
  if (isError) status.scrollIntoView({ block: "nearest" });
}

const running = new WeakMap();
export const stop = (status) => running.get(status)?.abort();

// Run `work`, with a bar and a Stop button in `status`, and then show there what it returns or throws.
// It is given a `call` whose progress is followed. New work for the same `status` stops the old.
export async function working(status, work) {
  stop(status);
  const [stopper, job] = [new AbortController(), newId()];
  running.set(status, stopper);
  const [bar, count] = [element("progress", { ariaLabel: say("writing") }), element("span", { ariaHidden: "true" }, say("writing"))];
  tell(status, element("span", { className: "working" }, bar, count, button(say("stop"), () => stopper.abort(), { className: "stop" })));
  let isOver = false;
  (async () => {
    for (await pause(LOOK_EVERY); !isOver; await pause(LOOK_EVERY)) {
      const { done, total } = await call(`progress?job=${job}`).catch(() => ({}));
      if (!done) continue;
      Object.assign(bar, { max: total, value: done });
      count.textContent = say("progress", { done, total });
    }
  })();
  const outcome = await work((path, body) => call(`${path}?job=${job}`, body, stopper.signal)).then(
    (text) => [text],
    (error) => (stopper.signal.aborted ? [say("stopped")] : [sayError(error), true]),
  );
  isOver = true;
  if (running.get(status) === stopper) tell(status, ...outcome);
}
