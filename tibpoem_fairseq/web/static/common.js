// Building elements, and passing news between the page's parts. Text only ever enters the page as text nodes.
export const find = (selector, root = document) => root.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

export const button = (text, onclick, properties = {}) => element("button", { type: "button", onclick, ...properties }, text);
export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

const news = new EventTarget();
export const announce = (name) => news.dispatchEvent(new Event(name));
export const on = (names, listener) => names.split(" ").forEach((name) => news.addEventListener(name, () => listener()));

// Redraw only when what the drawing depends on has changed, so that focus and a click under way survive.
const drawn = new WeakMap();
export function draw(box, facts, children) {
  const key = JSON.stringify([document.documentElement.lang, facts]);
  if (drawn.get(box) !== key) box.replaceChildren(...children().filter(Boolean));
  drawn.set(box, key);
}

export function afterPause(milliseconds, work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
}
