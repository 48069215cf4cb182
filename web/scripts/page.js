// Brings a lesson's page to life, and again whenever Python has had to be restarted.

import { Cell } from "./cell.js";
import { carryAnswers } from "./download.js";
import { lesson, say } from "./lesson.js";
import { PATIENCE, Python, unlessEnded } from "./python.js";

const WORKER = new URL("worker.js", document.currentScript.src);

class Page {
  constructor() {
    this.cells = lesson.cells.map((cell) => new Cell(cell, this));
    carryAnswers(document.getElementById("download"), this.cells);
    this.#start();
  }

  async run(cell) {
    if (cell.running) return;
    cell.busy = true;
    const python = this.python;
    try {
      if (!(await this.ready)) return;
      cell.status.textContent = say("running");
      await cell.run(python);
      cell.status.textContent = "";
      await this.#listChecks(python);
    } catch (error) {
      unlessEnded(error);
    } finally {
      cell.busy = false;
    }
  }

  stop() {
    if (this.python.onEnd) this.python.end("stopped"); // while it loads, there is nothing to stop
  }

  #start() {
    this.#announce(say("loading", { percent: 0 }));
    const settings = { steps: new URL(lesson.steps, location).href, language: lesson.language };
    this.python = new Python(WORKER, settings, {
      onProgress: (share) => {
        const percent = Math.floor(100 * share);
        this.#announce(share < 1 ? say("loading", { percent }) : say("starting"));
      },
      onEnd: (end) => this.#restart(end),
    });
    this.ready = this.#restore(this.python);
  }

  // Open the labs, and run again what the learner has run before. Promises whether that worked.
  async #restore(python) {
    try {
      await python.loaded;
      for (const cell of this.cells) if (cell.lab) await cell.open(python);
      for (const cell of this.cells) {
        if (cell.hasRun) await cell.run(python);
        cell.status.textContent = "";
      }
      await this.#listChecks(python);
      return true;
    } catch (error) {
      if (python === this.python) this.#announce(say("failed"), "error");
      console.warn(error);
      return false;
    }
  }

  #restart({ reason, action, cell: id }) {
    for (const cell of this.cells) cell.lab?.sleep();
    const culprit = this.cells.find((cell) => cell.id === id);
    culprit?.blame(say(reason, { seconds: PATIENCE }));
    // If the lesson's own code fails as it opens, it would only fail again.
    if (reason === "stopped" || action !== "open") this.#start();
  }

  async #listChecks(python) {
    for (const cell of this.cells) if (cell.kind === "progress") await cell.run(python);
  }

  #announce(sentence, className = "") {
    for (const { status, kind } of this.cells) {
      if (kind === "progress") continue;
      Object.assign(status, { textContent: sentence, className: `status ${className}` });
    }
  }
}

new Page();
