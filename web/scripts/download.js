// "Download as a notebook": the lesson's own notebook, with the learner's code in its cells.

import { say } from "./lesson.js";

export function carryAnswers(link, cells) {
  link.onclick = async (event) => {
    const edited = cells.filter((cell) => cell.text !== cell.source);
    if (!edited.length) return;
    event.preventDefault();
    let notebook;
    try {
      notebook = await (await fetch(link.href)).json();
    } catch {
      return alert(say("download_failed"));
    }
    for (const { id, text } of edited) {
      const cell = notebook.cells.find((cell) => cell.id === id);
      Object.assign(cell, { source: text, outputs: [], execution_count: null });
    }
    const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
    const properties = { href: URL.createObjectURL(file), download: link.download };
    Object.assign(document.createElement("a"), properties).click();
  };
}
