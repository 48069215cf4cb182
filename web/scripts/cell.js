// A live cell: an exercise, a lab or the list of checks, with an editor if its code may change.

import * as answers from "./answers.js";
import { addEditor } from "./editor.js";
import { Lab } from "./lab.js";
import { add, say } from "./lesson.js";

export class Cell {
  // `page` has the present `python`, and `run(cell)`.
  constructor({ id, kind, source, key, lab }, page) {
    Object.assign(this, { id, kind, source, key, page });
    this.output = document.querySelector(`[data-cell="${id}"]`);
    const whole = this.output.closest(".cell");
    whole.classList.add("live", kind);
    const panel = document.createElement("div");
    this.output.before(panel);
    if (key) this.#addEditor(whole.querySelector(".cell_input"), panel);
    this.status = add(panel, "p", { className: "status", ariaLive: "polite" });
    this.printed = add(panel, "pre", { className: "printed" });
    this.error = add(panel, "pre", { className: "error", role: "alert" });
    if (lab) this.lab = new Lab(this.output, lab, (event) => page.python.ask("move", id, event));
    else if (key) this.output.ariaLive = "polite";
  }

  get text() {
    return this.editor?.text ?? this.source;
  }

  // Whether its text has run to the end before, and so is safe to run unasked.
  get hasRun() {
    return this.key && this.text === (answers.load(`${this.key}:ran`) ?? this.ran);
  }

  set hasRun(text) {
    this.ran = text;
    if (this.key) answers.save(`${this.key}:ran`, text);
  }

  set busy(busy) {
    this.running = busy;
    this.button.toggleAttribute("data-busy", busy);
    this.button.textContent = say(busy ? "stop" : "run");
  }

  async open(python) {
    this.lab.open(await python.ask("open", this.id));
  }

  async run(python) {
    const text = this.text;
    this.hasRun = null; // in case the tab is closed on an endless loop
    const { printed, error = "", html = "", lab } = await python.ask("run", this.id, text);
    this.hasRun = text;
    this.printed.textContent = printed;
    this.error.textContent = error;
    if (lab) this.lab.open(lab);
    if (!this.lab) this.output.innerHTML = html;
  }

  // Its code took Python down with it.
  blame(sentence) {
    this.hasRun = null;
    this.printed.textContent = "";
    this.error.textContent = sentence;
    if (!this.lab) this.output.replaceChildren();
  }

  #addEditor(input, panel) {
    const saved = () => answers.load(this.key) ?? this.source;
    input.replaceChildren();
    this.editor = addEditor(add(input, "div", { className: "highlight" }), saved(), {
      label: say("editor"),
      onRun: () => this.page.run(this),
      onChange: () => {
        const kept = answers.save(this.key, this.text === this.source ? null : this.text);
        warning.textContent = kept ? "" : say("not_saved");
      },
    });
    answers.watch(this.key, () => {
      if (this.text !== saved()) this.editor.text = saved();
    });

    const bar = add(panel, "div", { className: "buttons" });
    this.button = add(bar, "button", { textContent: say("run"), className: "run" });
    this.button.onclick = (event) => {
      if (!this.running) this.page.run(this);
      else if (event.detail < 2) this.page.stop(); // a double click on Run is no wish to stop
    };
    add(bar, "span", { textContent: say("shortcut"), className: "note" });
    add(bar, "button", { textContent: say("start_again"), className: "again" }).onclick = () => {
      if (this.text === this.source || !confirm(say("start_again_question"))) return;
      this.editor.text = this.source;
      this.page.run(this);
    };
    const warning = add(panel, "p", { className: "error", role: "alert" });
  }
}
