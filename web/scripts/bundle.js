// Bundles the pages' scripts and styles, and the worker's script.

import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const [outdir, sizes] = process.argv.slice(2);
const common = { absWorkingDir: fileURLToPath(new URL(".", import.meta.url)), outdir };
Object.assign(common, { bundle: true, minify: true, logLevel: "error" });

await build({ ...common, entryPoints: ["page.js", "install.js"] });
await build({
  ...common,
  entryPoints: ["page.css"],
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty" },
});
// Pyodide goes inside the worker, since some hosts do not serve its .mjs files as JavaScript.
await build({
  ...common,
  entryPoints: ["worker.js"],
  format: "esm",
  external: ["node:*", "ws"],
  define: { SIZES: sizes },
});
