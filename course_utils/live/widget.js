// Feeds the view from a Jupyter widget. It follows view.js in one module.

// Shift+Enter scrolls to the next cell before the lab exists, and can leave its sliders above the
// window. So if the learner has just left this cell, bring the lab to the top.
function comeIntoView(element) {
  const cell = element.closest(".jp-Cell");
  if (cell?.nextElementSibling?.matches(".jp-mod-active")) {
    element.closest(".lab-whole")?.scrollIntoView({ block: "start" });
  }
}

// A slider waits for each answer before it speaks again, which most servers hold to 20 a second.
// So the view passes on the moves that it holds back. Where it cannot, the slider alone still works.
async function passOn(model, name, id, view, stopped) {
  const slider = await model.widget_manager.get_model(id);
  function moved(_, to, { updated_view }) {
    // An older move that still waits in the view would arrive after this one, and undo it.
    const speaksForItself = slider._pending_msgs === 0 && view.isClear();
    if (updated_view && !speaksForItself) view.post({ slider: name, to });
  }
  const event = slider.has("index") ? "change:index" : "change:value";
  slider.on(event, moved);
  await stopped;
  slider.off(event, moved);
}

export default {
  render({ model, el }) {
    const view = mount(el, model.get("scene"), (event) => model.send(event), model.get("label"));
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
    let stop;
    const stopped = new Promise((resolve) => (stop = resolve));
    for (const [name, id] of Object.entries(model.get("sliders"))) {
      passOn(model, name, id, view, stopped).catch(console.debug);
    }
    return () => (arrival.disconnect(), stop());
  },
};
