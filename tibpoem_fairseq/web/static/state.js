// Work in progress: kept in the browser, with its history for undo.
const KEY = "tibpoem-studio-1";
const MOST_UNDOS = 100;

export const emptyLines = () => Array.from({ length: 4 }, () => ({ text: "", keep: false }));
export const emptyDesk = () => ({ lines: emptyLines(), request: null });

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null; // storage is switched off, or holds something else
  }
}

export const state = { form: {}, poems: [], readings: false, desk: emptyDesk(), history: [], ...stored() };

export function save() {
  try {
    localStorage.setItem(KEY, JSON.stringify(state));
  } catch {
    // The page still works without storage.
  }
}

export function remember() {
  state.history = [...state.history.slice(-MOST_UNDOS), structuredClone(state.desk)];
}

export function undo() {
  state.desk = state.history.pop() ?? state.desk;
}
