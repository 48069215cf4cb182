// The page on installing: its command fetches the wheel from this site.

import { addressWheel } from "./wheel.js";

const command = document.querySelector(".highlight-sh pre");
const link = document.getElementById("wheel").getAttribute("href");
command.textContent = addressWheel(command.textContent, link);
