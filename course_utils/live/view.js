// Shows a lab's pictures and overlays, and reports what is done to its handles.
//
//   const view = mount(element, scene, send, label);  // of the button that fills the screen
//   view.pictures(addresses);  // one image for each strip
//   view.show(frame);          // what Scene.frame returns
//   view.post({slider, to});   // sends a slider's position in its turn
//   view.isClear();            // whether nothing is waiting for its turn
//
// send(event) gets {handle, to: [x, y], held} in the picture's pixels, or
// {handle, nudge: [right, up]}. The last event of a drag is not `held`.
// Answer each with a frame. When answers are slow, events wait and merge, so a drag never lags.

const DENSITY = 2; // picture pixels per screen pixel
const AHEAD = 3; // events on their way: one for Python to work on, and two to fill a slow link
const SLIDE = [960, 540]; // on a full screen, words are as large as they would be on one this size
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function add(parent, tag, attributes = {}) {
  const space = tag === "svg" ? "http://www.w3.org/2000/svg" : "http://www.w3.org/1999/xhtml";
  const child = parent.appendChild(document.createElementNS(space, tag));
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  return child;
}

function paced(send) {
  const waiting = [];
  let unanswered = 0;
  function flush() {
    for (; unanswered < AHEAD && waiting.length; unanswered++) send(waiting.shift());
  }
  function answered() {
    unanswered = Math.max(unanswered - 1, 0);
    flush();
  }
  function post(event) {
    const last = waiting.at(-1);
    const sameThing = last && last.handle === event.handle && last.slider === event.slider;
    if (sameThing && "to" in last && "to" in event) {
      Object.assign(last, event);
    } else if (sameThing && last.nudge && event.nudge) {
      last.nudge = last.nudge.map((presses, axis) => presses + event.nudge[axis]);
    } else {
      waiting.push(event);
    }
    flush();
  }
  return { post, answered, isClear: () => !waiting.length };
}

function addStrip(row, [left, right], scene) {
  const width = right - left;
  const element = add(row, "div", { class: "lab-strip" });
  element.style.setProperty("--width", width / DENSITY);
  element.style.aspectRatio = `${width} / ${scene.height}`;
  const image = add(element, "img", { alt: "", draggable: false });
  const viewBox = `${left} 0 ${width} ${scene.height}`;
  const overlay = add(element, "svg", { viewBox, "aria-hidden": true });
  return { element, image, overlay, left, width, shown: "" };
}

// Returns a function that puts the handle at a point of the picture.
function addHandle(name, scene, strips, post) {
  const { kind, label, size } = scene.handles[name];
  const [left, top, right, bottom] = scene.panels[scene.layers[name].panel].box;
  const strip = strips.findLast((strip) => strip.left <= left);
  const element = add(strip.element, "div", {
    class: `lab-handle lab-${kind}`,
    role: "application",
    tabindex: 0,
    title: label,
    "aria-label": label,
    "data-handle": name,
  });
  const share = kind === "view" ? 1 : size;
  element.style.width = `${(100 * share * (right - left)) / strip.width}%`;
  element.style.height = `${(100 * share * (bottom - top)) / scene.height}%`;
  let at, grabbed;

  element.onpointerdown = (event) => {
    if (event.button !== 0) return;
    event.preventDefault();
    element.focus({ preventScroll: true, focusVisible: false });
    element.setPointerCapture(event.pointerId);
    const zoom = strip.width / strip.element.getBoundingClientRect().width;
    grabbed = { at, zoom, x: event.clientX, y: event.clientY };
  };
  element.onpointermove = (event) => {
    if (!grabbed) return;
    const { at, zoom, x, y } = grabbed;
    grabbed.to = [at[0] + zoom * (event.clientX - x), at[1] + zoom * (event.clientY - y)];
    post({ handle: name, to: grabbed.to, held: true });
  };
  element.onlostpointercapture = () => {
    if (grabbed?.to) post({ handle: name, to: grabbed.to, held: false });
    grabbed = undefined;
  };
  element.onkeydown = (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    post({ handle: name, nudge: ARROWS[event.key].map((way) => way * (event.shiftKey ? 10 : 1)) });
  };

  return (point) => {
    at = point;
    const [x, y] = kind === "view" ? [(left + right) / 2, (top + bottom) / 2] : point;
    element.style.left = `${(100 * (x - strip.left)) / strip.width}%`;
    element.style.top = `${(100 * y) / scene.height}%`;
  };
}

// The controls go with the picture, so it is the nearest .lab-whole that fills the screen.
function addFullScreenButton(element, label) {
  const button = add(element, "button", { class: "lab-full-screen" });
  button.textContent = label;
  button.hidden = !document.fullscreenEnabled;
  button.onclick = () => {
    if (document.fullscreenElement) return document.exitFullscreen();
    const whole = element.closest(".lab-whole");
    const scale = () => Math.min(innerWidth / SLIDE[0], innerHeight / SLIDE[1]);
    const watcher = new ResizeObserver(() => whole.style.setProperty("--zoom", Math.max(scale(), 1)));
    // A stray key, or a presenter's clicker, must not edit the notebook that is out of sight.
    const keep = (event) => event.ctrlKey || event.metaKey || event.stopPropagation();
    whole.onfullscreenchange = () => {
      whole.onkeydown = document.fullscreenElement && keep;
      if (document.fullscreenElement) watcher.observe(whole);
      else watcher.disconnect();
    };
    whole.requestFullscreen();
  };
}

export function mount(element, scene, send, label) {
  element.classList.add("lab-shown");
  const row = add(element, "div", { class: "lab-picture", role: "group", "aria-label": scene.alt });
  row.style.setProperty("--across", scene.strips.at(-1)[1] / DENSITY);
  row.style.setProperty("--high", scene.height / DENSITY);
  addFullScreenButton(element, label);
  const reading = add(element, "div", { class: "lab-reading", role: "status" });
  const strips = scene.strips.map((strip) => addStrip(row, strip, scene));
  const { post, answered, isClear } = paced(send);
  const places = Object.keys(scene.handles).map((name) => [
    name,
    addHandle(name, scene, strips, post),
  ]);
  return {
    post,
    isClear,
    pictures(addresses) {
      strips.forEach((strip, i) => (strip.image.src = addresses[i]));
    },
    show(frame) {
      answered();
      strips.forEach((strip, i) => {
        if (strip.shown === frame.overlays[i]) return;
        strip.overlay.innerHTML = strip.shown = frame.overlays[i];
      });
      for (const [name, place] of places) place(frame.handles[name]);
      if (reading.textContent !== frame.reading) reading.textContent = frame.reading;
    },
  };
}
