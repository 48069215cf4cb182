// A live cell: an exercise, a lab or a spare cell, with an editor if its code may change.

import * as answers from "./answers.js";
import { addEditor } from "./editor.js";
import { Lab } from "./lab.js";
import { add, say } from "./lesson.js";

export class Cell {
  #ran; // for a browser that keeps nothing

  // `page` has the present `python`, `run(cell)`, `stop()` and `sumUp()`.
  constructor({ id, kind, source, key, lab }, page) {
    Object.assign(this, { id, source, key, page });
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
    else this.output.ariaLive = "polite";
    this.#keep({ text: source, html: this.output.innerHTML });
  }

  get text() {
    return this.editor?.text ?? this.source;
  }

  // Whether what it shows came from the code that it now holds.
  get isCurrent() {
    return this.text === this.result.text;
  }

  // The last text that ran to its end, and so is safe to run again unasked.
  get ran() {
    return this.key && (answers.load(`${this.key}:ran`) ?? this.#ran);
  }

  set ran(text) {
    this.#ran = text;
    if (this.key) answers.save(`${this.key}:ran`, text ?? null);
  }

  set busy(busy) {
    this.running = busy;
    this.button.toggleAttribute("data-busy", busy);
    this.button.textContent = say(busy ? "stop" : "run");
  }

  // Make its lab as the lesson has it. Code that took Python down keeps its blame.
  async open(python) {
    this.lab.open(await python.ask("open", this.id));
    this.#keep(this.result.error ? this.result : { text: this.source });
  }

  async run(python, text) {
    const forget = () => (this.ran = null); // in case the tab is closed on an endless loop
    const { lab, ...result } = await python.askAfter(forget, "run", this.id, text);
    this.ran = text;
    if (lab) this.lab.open(lab);
    this.#keep({ text, ...result });
  }

  // Its code took Python down with it.
  blame(sentence, text = this.text) {
    this.ran = null;
    this.#keep({ text, error: sentence });
  }

  #keep(result) {
    this.result = result;
    this.#show();
  }

  // A result stands only beside the text that gave it. Hints and solutions stay, to type from.
  // Returns whether an exercise's verdict has come or gone.
  #show() {
    const { printed = "", error = "", html = "" } = this.isCurrent ? this.result : {};
    const note = this.isCurrent ? "" : say("not_run");
    this.printed.textContent = printed;
    this.error.textContent = error;
    if (this.lab) this.lab.cover(note || (error && this.key ? say("no_run") : ""));
    if (this.lab || this.shown === (note || html)) return false;
    if (note) {
      const help = this.output.querySelectorAll(".check-help");
      const line = add(this.output, "p", { className: "note", textContent: note });
      this.output.replaceChildren(line, ...help);
    } else {
      this.output.innerHTML = html;
    }
    this.shown = note || html;
    return true;
  }

  #addEditor(input, panel) {
    const saved = () => answers.load(this.key) ?? this.source;
    input.replaceChildren();
    this.editor = addEditor(add(input, "div", { className: "highlight" }), saved(), {
      label: say("editor"),
      onRun: () => this.page.run(this),
      onChange: () => {
        // To save what another tab just saved would overwrite the keys typed there since.
        const kept =
          this.text === saved() || answers.save(this.key, this.text === this.source ? null : this.text);
        warning.textContent = kept ? "" : say("not_saved");
        if (this.#show()) this.page.sumUp();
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
