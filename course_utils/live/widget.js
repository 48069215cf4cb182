// Feeds the view from a Jupyter widget. It follows view.js in one module.

// Shift+Enter scrolls to the next cell before the lab exists, and can leave its sliders above the
// window. So if the learner has just left this cell, bring the lab to the top.
function comeIntoView(element) {
  const cell = element.closest(".jp-Cell");
  if (cell?.nextElementSibling?.matches(".jp-mod-active")) {
    element.closest(".lab-whole")?.scrollIntoView({ block: "start" });
  }
}

export default {
  render({ model, el }) {
    const view = mount(el, model.get("scene"), (event) => model.send(event));
    const showPictures = () => view.pictures(model.get("pictures"));
    const showFrame = () => view.show(model.get("frame"));
    model.on("change:pictures", showPictures);
    model.on("change:frame", showFrame);
    showPictures();
    showFrame();
    const arrival = new ResizeObserver(() => {
      if (!el.offsetHeight) return;
      arrival.disconnect();
      requestAnimationFrame(() => comeIntoView(el));
    });
    arrival.observe(el);
    return () => arrival.disconnect();
  },
};
