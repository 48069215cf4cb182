// For each line of JSON, [formula, whether it is displayed], prints its HTML as a line of JSON.

import { createInterface } from "node:readline";
import katex from "katex";

for await (const line of createInterface({ input: process.stdin })) {
  const [formula, displayMode] = JSON.parse(line);
  const html = katex.renderToString(formula, { displayMode, strict: false });
  // The search page would quote the formula's source.
  console.log(JSON.stringify(html.replace(/<annotation .*<\/annotation>/s, "")));
}
