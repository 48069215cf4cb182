// Says so when a panel has lost its kernel, and lets JupyterLab's shortcuts out of its boxes.

// ipywidgets keeps every key that is pressed in a box to itself, even Ctrl+S.
function letShortcutOut(event) {
  const command = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && (command || event.shiftKey || event.altKey)) {
    event.preventDefault();
    event.stopPropagation();
    const cell = event.target.closest(".jp-Cell");
    cell?.focus({ preventScroll: true }); // while a box has the focus, no cell can be run
    cell?.dispatchEvent(new KeyboardEvent("keydown", event));
  } else if (command) {
    event.stopPropagation = () => {};
  }
}

export default {
  render({ model, el }) {
    el.classList.add("lab-notice");
    el.textContent = model.get("sentence");
    const pressed = (event) => {
      const inBox = event.target.matches?.("input") && el.parentElement?.contains(event.target);
      if (inBox) letShortcutOut(event);
    };
    addEventListener("keydown", pressed, true);
    return () => removeEventListener("keydown", pressed, true);
  },
};
