// Talking to the server, and building elements. Text only ever enters the page as `textContent`.
export const find = (selector, root = document) => root.querySelector(selector);
export const fromTemplate = (id) => find(id).content.firstElementChild.cloneNode(true);
export const element = (tag, textContent, properties = {}) =>
  Object.assign(document.createElement(tag), { textContent, ...properties });

export async function call(path, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("The studio is not answering. Is tibpoem serve still running?");
  });
  const reply = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

// Run `work`, showing in `status` that it is under way and then what it returns or throws.
export async function reporting(status, work) {
  Object.assign(status, { textContent: "…", className: "" });
  document.body.ariaBusy = "true";
  try {
    status.textContent = (await work()) ?? "";
  } catch (error) {
    Object.assign(status, { textContent: error.message, className: "error" });
  } finally {
    document.body.ariaBusy = "false";
  }
}
