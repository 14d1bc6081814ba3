// The browser's storage, which may be switched off or full. Even to name it can throw.
function attempt(work, otherwise) {
  try {
    return work();
  } catch {
    return otherwise;
  }
}

export const read = (storage, key) => attempt(() => JSON.parse(window[storage].getItem(key)), null);
export const write = (storage, key, value) => attempt(() => (window[storage].setItem(key, JSON.stringify(value)), true), false);
export const remove = (storage, key) => attempt(() => window[storage].removeItem(key));
export const keys = (storage) => attempt(() => Object.keys(window[storage]), []);
