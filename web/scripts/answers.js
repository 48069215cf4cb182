// Answers, kept in the browser under the exercise's name, each in an entry of its own.

const PREFIX = "gradient-course:";
let askedToKeep;

export function load(key) {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

// Returns whether it worked: storage may be full, or switched off. Saving null forgets.
export function save(key, text) {
  try {
    if (text === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, text);
    // Not before there is something to lose, since Firefox puts the question to the learner.
    if (text !== null) askedToKeep ??= navigator.storage?.persist?.().catch(() => false);
    return true;
  } catch {
    return false;
  }
}

// Calls back when another tab may have changed it, even while this page lay in the history.
export function watch(key, changed) {
  addEventListener("storage", (event) => event.key === PREFIX + key && changed());
  addEventListener("pageshow", (event) => event.persisted && changed());
}
