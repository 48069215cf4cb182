export default {
  render({ model, el }) {
    const inThisLab = (event) => el.closest(".explorer")?.contains(event.target);

    // JupyterLab listens on the document, and would take "x" in a list as "cut this cell".
    function keepKey(event) {
      const saves = (event.ctrlKey || event.metaKey) && event.key === "s";
      const runs = event.shiftKey && event.key === "Enter";
      if (inThisLab(event) && !saves && !runs) event.stopPropagation();
    }

    function arrive(event) {
      const from = event.relatedTarget;
      if (inThisLab(event) && !el.closest(".explorer").contains(from)) model.send("arrived");
    }

    const listening = new AbortController();
    const options = { signal: listening.signal };
    document.body.addEventListener("keydown", keepKey, options);
    document.body.addEventListener("pointerover", arrive, options);
    document.body.addEventListener("focusin", arrive, options);
    return () => listening.abort();
  },
};
