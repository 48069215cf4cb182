// JupyterLab listens on the document, and would take "x" in a list as "cut this cell".
export default {
  render({ el }) {
    function keepKey(event) {
      const saves = (event.ctrlKey || event.metaKey) && event.key === "s";
      const runs = event.shiftKey && event.key === "Enter";
      const inThisLab = el.closest(".explorer")?.contains(event.target);
      if (inThisLab && !saves && !runs) event.stopPropagation();
    }

    document.body.addEventListener("keydown", keepKey);
    return () => document.body.removeEventListener("keydown", keepKey);
  },
};
