// Opening the page.
import { openChecking } from "./checking.js";
import { find } from "./common.js";
import { openDesk } from "./desk.js";
import { openExamples } from "./examples.js";
import { openForm } from "./form.js";
import { openLanguage } from "./language.js";
import { openLines } from "./lines.js";
import { openPoems } from "./poems.js";
import { openReadings } from "./readings.js";
import { openState, save, state } from "./state.js";
import { openTips } from "./verse.js";

for (const open of [openLanguage, openState, openReadings, openForm, openPoems, openLines, openDesk, openExamples, openChecking, openTips]) open();

for (const box of find("#shown").querySelectorAll("input")) {
  box.checked = state.shown[box.id] ?? false;
  box.onchange = () => {
    state.shown[box.id] = box.checked;
    save();
  };
}

document.body.hidden = false;
find("[name=topics]").focus({ preventScroll: true });
