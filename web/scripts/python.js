// The worker, as the page sees it: one request at a time, and a limit on each.

export const PATIENCE = 20; // seconds

// `reason` names one of the site's sentences. The rest is of the request that was under way.
export class Ended extends Error {
  constructor(reason, { action, cell, rest } = {}) {
    super(reason);
    Object.assign(this, { reason, action, cell, rest });
  }
}

export class Python {
  #worker;
  #requests = []; // the first is under way
  #timer;
  #ended;

  // `loaded` is a promise. `onEnd` hears of an end that comes after that.
  constructor(address, lesson, { onProgress, onEnd }) {
    this.loaded = new Promise((resolve, reject) => {
      this.#requests.push({ resolve, reject });
      this.#start(address, lesson, onProgress).catch((error) => this.#crashed(error));
    }).then(() => (this.onEnd = onEnd));
  }

  ask(...request) {
    return this.askAfter(() => {}, ...request);
  }

  // `begin` is called when the request's turn has come.
  askAfter(begin, action, cell, ...rest) {
    if (this.#ended) return Promise.reject(this.#ended);
    return new Promise((resolve, reject) => {
      const text = JSON.stringify([action, cell, ...rest]);
      this.#requests.push({ begin, action, cell, rest, text, resolve, reject });
      if (this.#requests.length === 1) this.#sendNext();
    });
  }

  end(reason) {
    if (this.#ended) return;
    this.#worker?.terminate();
    clearTimeout(this.#timer);
    this.#ended = new Ended(reason, this.#requests[0]);
    for (const request of this.#requests.splice(0)) request.reject(this.#ended);
    this.onEnd?.(this.#ended);
  }

  // A browser refuses a worker that the server calls plain text, so make a copy of the right type.
  async #start(address, lesson, onProgress) {
    const script = new Blob([await (await fetch(address)).text()], { type: "text/javascript" });
    this.#worker = new Worker(URL.createObjectURL(script), { type: "module" });
    this.#worker.onmessage = ({ data }) => {
      if ("progress" in data) onProgress(data.progress);
      else if ("reply" in data) this.#answered(JSON.parse(data.reply));
      else this.#crashed(data.failure);
    };
    this.#worker.onerror = (event) => this.#crashed(event.message);
    this.#worker.postMessage({ ...lesson, runtime: new URL(".", address).href });
  }

  #sendNext() {
    this.#requests[0].begin();
    this.#worker.postMessage(this.#requests[0].text);
    this.#timer = setTimeout(() => this.end("too_slow"), 1000 * PATIENCE);
  }

  #answered(reply) {
    if (this.#ended) return;
    clearTimeout(this.#timer);
    this.#requests.shift().resolve(reply);
    if (this.#requests.length) this.#sendNext();
  }

  #crashed(cause) {
    console.error(cause);
    this.end(/MemoryError/.test(cause) ? "out_of_memory" : "crashed");
  }
}

// For a promise's catch: an end is reported once, by onEnd, and not by each request that it cut off.
export function unlessEnded(error) {
  if (!(error instanceof Ended)) throw error;
}
