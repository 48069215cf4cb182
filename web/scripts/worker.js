// Loads Python, and then gives it each of the page's requests. Any error here costs a new worker.
// SIZES, the length of each file in bytes, is filled in when the site is built.

import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";

const total = Object.values(SIZES).reduce((sum, size) => sum + size);
let received = 0;

function count(chunk, stream) {
  received += chunk.length;
  postMessage({ progress: Math.min(received / total, 1) });
  stream.enqueue(chunk);
}

async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return new Response(response.body.pipeThrough(new TransformStream({ transform: count }))).blob();
}

async function start({ runtime, steps, language }) {
  const names = ["pyodide.asm.wasm", "stdlib.zip", "packages.zip"];
  const addresses = [...names.map((name) => runtime + name), steps];
  const [wasm, stdlib, packages, lesson] = await Promise.all(addresses.map(download));
  // Pyodide would wait for ever if its own download failed, or this browser could not run it.
  const program = await wasm.arrayBuffer();
  await WebAssembly.compile(program);
  const network = fetch;
  self.fetch = async (address, ...options) =>
    String(address).endsWith(names[0])
      ? new Response(program, { headers: { "Content-Type": "application/wasm" } })
      : network(address, ...options);
  const pyodide = await loadPyodide({
    createPyodideModule,
    indexURL: runtime,
    stdLibURL: URL.createObjectURL(stdlib),
    lockFileContents: { info, packages: {} },
    env: { GRADIENT_COURSE_LANGUAGE: language },
  });
  const extractDir = pyodide.pyimport("site").getsitepackages()[0];
  pyodide.unpackArchive(await packages.arrayBuffer(), "zip", { extractDir });
  const pickled = pyodide.toPy(new Uint8Array(await lesson.arrayBuffer()));
  return pyodide.pyimport("web.in_page.lesson").Lesson(pickled);
}

let lesson;

onmessage = async ({ data }) => {
  try {
    if (lesson) return postMessage({ reply: lesson.answer(data) });
    lesson = await start(data);
    postMessage({ reply: "null" });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
