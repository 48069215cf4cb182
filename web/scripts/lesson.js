// What the build wrote into the page, and two helpers for adding to it.

export const lesson = JSON.parse(document.getElementById("lesson").textContent);

export function say(name, values = {}) {
  return lesson.words[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

export function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}
