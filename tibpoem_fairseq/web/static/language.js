// The page's three languages. The server words its remarks and refusals in English, and gives a key for the others.
import { announce, find } from "./common.js";
import { read, write } from "./storage.js";

const KEY = "tibpoem-language";
const TAGS = { bo: "bo", en: "en", zh: "zh-Hans" };
const messages = await (await fetch("/static/messages.json")).json();
const wished = [read("localStorage", KEY), ...navigator.languages.map((tag) => tag.split("-")[0].toLowerCase())];
let language = wished.find((code) => Object.hasOwn(TAGS, code)) ?? "en";

const wording = (key, values = {}) => messages[key]?.[language]?.replace(/\{(\w+)\}/g, (_, name) => values[name]);
export const say = (key, values) => wording(key, values) ?? key;
export const sayName = (kind, name) => wording(`${kind}.${name}`) ?? name;
export const sayRemark = (remark) => wording(`remark.${remark.key}`, remark.arguments) ?? remark.message;
export const meaningOf = (sense) => (language === "zh" ? sense.chinese : sense.english);

export function sayError(error) {
  const inEnglish = error.message.charAt(0).toUpperCase() + error.message.slice(1);
  return wording(`refusal.${error.key}`, error.arguments) ?? say("refused", { cause: inEnglish });
}

export function translate(root) {
  for (const part of root.querySelectorAll("[data-say]")) part.textContent = say(part.dataset.say);
  for (const part of root.querySelectorAll("[data-label]")) part.ariaLabel = say(part.dataset.label);
}

export function openLanguage() {
  const choice = find("#language");
  const apply = () => {
    document.documentElement.lang = TAGS[language];
    translate(document);
  };
  choice.value = language;
  choice.onchange = () => {
    write("localStorage", KEY, (language = choice.value));
    apply();
    announce("language");
  };
  apply();
}
