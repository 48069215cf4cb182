// A lab: its controls, above the view that JupyterLab uses too. Python answers every event.

import { mount } from "../../course_utils/live/view.js";
import { add, say } from "./lesson.js";
import { unlessEnded } from "./python.js";

const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
const BEAT = 120; // milliseconds between the steps that Play shows
const SIDEWAYS = 8; // pixels; a finger that has gone this far is not scrolling

// A finger that lands on a slider moves it at once, although it may only mean to scroll the page.
function onSlide(range, slid) {
  let landed;
  range.onpointerdown = ({ pointerType, clientX }) => {
    landed = pointerType === "touch" && { x: clientX, value: range.value };
  };
  range.onpointermove = ({ clientX }) => {
    if (landed && Math.abs(clientX - landed.x) > SIDEWAYS) landed = false;
  };
  range.ontouchend = () => (landed = false);
  range.oninput = () => (landed ? (range.value = landed.value) : slid());
}

export class Lab {
  #waiting = []; // events; the first is with Python
  #player;
  #asleep;
  #cover = "";

  // `move(event)` promises Python's answer.
  constructor(element, opening, move) {
    Object.assign(this, { element, move, pictures: opening.pictures });
    element.classList.add("lab-whole");
    this.open(opening);
    this.sleep();
  }

  // A lab whose still picture has changed comes with `pictures`.
  open({ scene, labels, notches, pictures = this.pictures, ...state }) {
    this.#pause();
    this.#waiting = [];
    this.element.replaceChildren();
    this.#asleep = false;
    this.controls = add(this.element, "fieldset", { className: "lab-controls" });
    this.sliders = {};
    for (const name in labels) this.#addSlider(name, labels[name], notches[name]);
    this.#addButtons();
    this.view = mount(this.element, scene, (event) => this.#post(event), say("full_screen"));
    this.view.pictures(pictures);
    this.#show(state);
    this.#enable();
  }

  // Until it is opened again, it is only a picture.
  sleep() {
    this.#asleep = true;
    this.#enable();
  }

  // While it does not follow the code above it, a sentence takes the place of its path and reading.
  cover(sentence) {
    if (sentence === this.#cover) return;
    this.#cover = sentence;
    this.#show(this.state);
    this.#enable();
  }

  #enable() {
    this.controls.disabled = Boolean(this.#asleep || this.#cover);
    this.element.classList.toggle("asleep", this.controls.disabled);
    if (this.controls.disabled) this.#pause();
  }

  #addSlider(slider, name, count) {
    const row = add(this.controls, "div", { className: "lab-control" });
    const label = add(row, "label");
    add(label, "span", { textContent: name });
    const range = add(label, "input", { type: "range", name: slider, max: count - 1 });
    const box = add(row, "input", { type: "text", ariaLabel: name, autocomplete: "off" });
    onSlide(range, () => this.#post({ slider, notch: range.valueAsNumber }));
    range.onkeydown = (event) => this.#press(slider, event);
    box.onchange = () => this.#post({ slider, text: box.value });
    this.sliders[slider] = { range, box };
  }

  // Left to itself the slider would take a frame to move, and the picture would wait for the next.
  #press(slider, event) {
    const way = ARROWS[event.key];
    if (!way || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const { range } = this.sliders[slider];
    const from = this.#waiting.findLast((it) => it.slider === slider)?.notch ?? range.valueAsNumber;
    this.#post({ slider, notch: Math.max(0, Math.min(from + way, range.max)) });
  }

  #addButtons() {
    const row = add(this.controls, "div", { className: "buttons" });
    if (this.sliders.iterations) {
      this.play = add(row, "button", { textContent: `▶ ${say("play")}`, className: "play" });
      this.play.onclick = () => (this.#player ? this.#pause() : this.#play());
    }
    add(row, "button", { textContent: say("reset"), className: "reset" }).onclick = () => {
      this.#pause();
      this.#post({ reset: true });
    };
  }

  #play() {
    const { range } = this.sliders.iterations;
    const goTo = (notch) => this.#post({ slider: "iterations", notch });
    if (range.value === range.max) goTo(0);
    this.play.textContent = `❚❚ ${say("pause")}`;
    this.#player = setInterval(() => {
      if (this.#waiting.length) return;
      if (range.value === range.max) this.#pause();
      else goTo(range.valueAsNumber + 1);
    }, BEAT);
  }

  #pause() {
    if (!this.#player) return;
    this.#player = clearInterval(this.#player);
    this.play.textContent = `▶ ${say("play")}`;
  }

  // While Python is busy only a slider's latest position waits, so that a drag never lags.
  #post(event) {
    if (this.controls.disabled) return;
    const waiting = this.#waiting;
    if (waiting.length > 1 && event.slider && waiting.at(-1).slider === event.slider) waiting.pop();
    if (waiting.push(event) === 1) this.#sendNext(waiting);
  }

  #sendNext(waiting) {
    this.controls.toggleAttribute("data-busy", waiting.length > 0);
    if (!waiting.length) return;
    this.move(waiting[0]).then((state) => {
      if (waiting !== this.#waiting) return; // the lab has been opened afresh
      const event = waiting.shift();
      this.#sendNext(waiting); // first, so that Python works while the browser draws
      this.#show(state, event);
    }, unlessEnded);
  }

  #show(state, event = {}) {
    const { frame, sliders, note } = (this.state = state);
    const covered = { ...frame, overlays: frame.overlays.map(() => ""), reading: this.#cover };
    const noted = note ? { ...frame, reading: `${frame.reading}\n${note}` } : frame;
    this.view.show(this.#cover ? covered : noted);
    for (const [name, { range, box }] of Object.entries(this.sliders)) {
      const { notch, text } = sliders[name];
      const movedSince = this.#waiting.some((later) => later.slider === name);
      if (!movedSince) range.value = notch;
      // Leave a box alone while its setting stands still: someone may be typing in it.
      if (range.ariaValueText !== text || event.slider === name) box.value = text;
      range.ariaValueText = text;
    }
  }
}
