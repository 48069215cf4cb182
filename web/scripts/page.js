// Brings a lesson's page to life, and again whenever Python has had to be restarted.

import { Cell } from "./cell.js";
import { Checks } from "./checks.js";
import { carryAnswers } from "./download.js";
import { lesson, say } from "./lesson.js";
import { PATIENCE, Python, unlessEnded } from "./python.js";

const WORKER = new URL("worker.js", document.currentScript.src);

class Page {
  constructor() {
    const isList = ({ kind }) => kind === "progress";
    this.cells = lesson.cells.filter((it) => !isList(it)).map((it) => new Cell(it, this));
    this.lists = lesson.cells.filter(isList).map((it) => new Checks(it, this));
    const download = document.getElementById("download");
    if (download) carryAnswers(download, this.cells);
    if (this.cells.length) this.#start();
  }

  async run(cell) {
    if (cell.running) return;
    cell.busy = true;
    const python = this.python;
    try {
      if (!(await this.ready)) return;
      cell.status.textContent = say("running");
      await cell.run(python, cell.text);
      // The cells below may call what it defines, and what they say must follow from that.
      await this.#runAgain(python, this.cells.slice(this.cells.indexOf(cell) + 1));
      cell.status.textContent = "";
      await this.sumUp();
    } catch (error) {
      unlessEnded(error);
    } finally {
      cell.busy = false;
    }
  }

  sumUp() {
    return Promise.all(this.lists.map((list) => list.refresh()));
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
    if (this.cells.some((cell) => cell.ran || !cell.isCurrent || cell.result.error)) this.sumUp();
  }

  // Open the labs, and run again what the learner has run before. Promises whether that worked.
  async #restore(python) {
    try {
      await python.loaded;
      for (const cell of this.cells) if (cell.lab) await cell.open(python);
      await this.#runAgain(python, this.cells);
      this.#announce("");
      return true;
    } catch (error) {
      if (python === this.python) this.#announce(say("failed"), "error");
      console.warn(error);
      return false;
    }
  }

  #restart({ reason, action, cell: id, rest }) {
    for (const cell of this.cells) cell.lab?.sleep();
    const culprit = this.cells.find((cell) => cell.id === id);
    culprit?.blame(say(reason, { seconds: PATIENCE }), action === "run" ? rest[0] : undefined);
    // If the lesson's own code fails as it opens, it would only fail again.
    if (reason === "stopped" || action !== "open") this.#start();
  }

  async #runAgain(python, cells) {
    for (const cell of cells) if (cell.ran) await cell.run(python, cell.ran);
  }

  #announce(sentence, className = "") {
    for (const { status } of this.cells) {
      Object.assign(status, { textContent: sentence, className: `status ${className}` });
    }
  }
}

new Page();
