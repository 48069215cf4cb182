// "Your checks": it counts a verdict only while that verdict's cell shows it.

import { unlessEnded } from "./python.js";

export class Checks {
  #latest;

  constructor({ id }, page) {
    Object.assign(this, { id, page });
    this.output = document.querySelector(`[data-cell="${id}"]`);
    this.output.closest(".cell").classList.add("live", "progress");
  }

  async refresh() {
    const { output, page } = this;
    const mine = (this.#latest = Symbol());
    output.style.minHeight = `${output.offsetHeight}px`; // so that the page does not jump
    output.replaceChildren();
    if (!(await page.ready) || mine !== this.#latest) return;
    const shown = page.cells.filter((cell) => cell.isCurrent && !cell.result.error);
    const ids = shown.map((cell) => cell.id);
    const html = await page.python.ask("sum_up", this.id, ids).catch(unlessEnded);
    if (html && mine === this.#latest) output.innerHTML = html;
  }
}
