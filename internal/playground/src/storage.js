// Keeps credentials out of the browser's storage.

/** @type {Map<string, string>} */
const items = new Map();

/**
 * Lasts as long as the page.
 * GraphiQL saves headers with its history whatever it is told, and a key can be pasted into any of its editors.
 * @type {import("@graphiql/toolkit").Storage}
 */
export const memoryStorage = {
  get length() {
    return items.size;
  },
  getItem: (name) => items.get(name) ?? null,
  setItem: (name, value) => items.set(name, value),
  removeItem: (name) => items.delete(name),
  clear: () => items.clear(),
};

/** Removes what GraphiQL saved in localStorage under earlier releases, which may hold an admin key. */
export function clearSavedState() {
  try {
    for (const name of Object.keys(localStorage)) {
      if (name.startsWith("graphiql:")) localStorage.removeItem(name);
    }
  } catch {
    // The browser denies this site its storage.
  }
}
