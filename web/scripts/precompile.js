// Runs precompile.py in Pyodide, since bytecode must come from the Python that will load it.

import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const folder = process.argv[2];
const sources = new Uint8Array(readFileSync(`${folder}/packages.zip`));
const pyodide = await loadPyodide();
pyodide.FS.writeFile("/tmp/sources.zip", sources);
const packages = pyodide.pyimport("site").getsitepackages()[0];
pyodide.unpackArchive(sources, "zip", { extractDir: packages });
pyodide.runPython(readFileSync(new URL("../precompile.py", import.meta.url), "utf8"));
pyodide.globals.get("main")(packages);
for (const name of ["stdlib.zip", "packages.zip"]) {
  writeFileSync(`${folder}/${name}`, pyodide.FS.readFile(`/tmp/${name}`));
}
