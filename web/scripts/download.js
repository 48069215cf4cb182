// "Download as a notebook": the lesson, with the learner's code and the wheel's address in it.

import { say } from "./lesson.js";
import { addressWheel } from "./wheel.js";

export function carryAnswers(link, cells) {
  link.onclick = async (event) => {
    const edited = cells.filter((cell) => cell.text !== cell.source);
    if (!edited.length && location.protocol === "file:") return; // where nothing can be fetched
    event.preventDefault();
    let notebook;
    try {
      notebook = await (await fetch(link.href)).json();
    } catch {
      return alert(say("download_failed"));
    }
    const [installing] = notebook.cells;
    installing.source = addressWheel(installing.source.join(""), link.dataset.wheel);
    for (const { id, text } of edited) {
      const cell = notebook.cells.find((cell) => cell.id === id);
      Object.assign(cell, { source: text, outputs: [], execution_count: null });
    }
    const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
    const properties = { href: URL.createObjectURL(file), download: link.download };
    Object.assign(document.createElement("a"), properties).click();
  };
}
