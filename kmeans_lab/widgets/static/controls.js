// The Present and Save buttons, the keys, and repairs to the stock controls around a picture.

function addPresentButton(tools, el, signal) {
  const button = add(tools, "button", "jupyter-button");
  const live = () => el.closest(".kl-live");
  const follow = () => {
    const presenting = document.fullscreenElement?.contains(el);
    button.textContent = presenting ? "Exit" : "Present";
    if (!presenting) live()?.parentElement.style.removeProperty("min-height");
  };
  button.hidden = !document.fullscreenEnabled;
  button.onclick = () => {
    if (document.fullscreenElement) return document.exitFullscreen();
    // The widget's place stays open, or the notebook behind it would scroll.
    live().parentElement.style.minHeight = `${live().offsetHeight}px`;
    live().requestFullscreen();
  };
  document.addEventListener("fullscreenchange", follow, { signal });
  follow();
}

function addSaveMenu(tools, model, el, say) {
  const menu = add(tools, "select", "jupyter-button", { "aria-label": "Save" });
  const formats = Object.entries(model.get("formats"));
  menu.append(new Option("Save", ""), ...formats.map(([kind, name]) => new Option(name, kind)));
  let id;
  menu.onchange = () => {
    const sent = tell(model, el, { save: menu.value, id: (id = Math.random()) });
    menu.value = "";
    if (sent) menu.options[0].text = "Saving…";
    else say(NO_KERNEL);
  };
  model.on("msg:custom", (reply, buffers) => {
    if (reply.id !== id) return; // Every view hears the reply, but only one asked.
    menu.options[0].text = "Save";
    if (reply.problem) say(reply.problem);
    else download(`k-means.${reply.save}`, buffers[0]);
  });
}

function handleKeys(model, el, signal) {
  // A box's text can reach the kernel later than a click does, so Check takes the text along.
  const check = (event) => {
    const boxes = [...el.closest(".kl-live").querySelectorAll(".kl-answer input")];
    take(event), tell(model, el, { typed: boxes.map((box) => box.value) });
  };
  const isCheck = ({ target }) => target.closest?.(".kl-check")?.closest(".kl-live").contains(el);
  addEventListener("click", (event) => isCheck(event) && check(event), { capture: true, signal });

  const listener = (event) => {
    const { target, key, shiftKey, ctrlKey, metaKey } = event;
    const live = el.closest(".kl-live");
    if (live && live === document.fullscreenElement) {
      if (key in CLICKER) return take(event), tell(model, el, { turn: CLICKER[key] });
      // A clicker's other button sends F5, and no key may reach the hidden notebook.
      if (key === "F5" || (!live.contains(target) && key !== "Tab")) return take(event);
    }
    if (!live?.contains(target)) return;
    if (key === "Enter" && !shiftKey && target.closest(".kl-answer")) return check(event);
    const undo = live.querySelector(".kl-undo");
    if (undo && key === "z" && (ctrlKey || metaKey)) return take(event), undo.click();

    // A stock slider's End key goes to the maximum that the slider had when it was first shown.
    const slider = target.closest(".noUi-target")?.noUiSlider;
    if (slider && key === "End") return take(event), slider.set(slider.options.range.max);

    // JupyterLab would take a menu's arrow keys to change cell, and its letters as commands.
    // It keeps Escape, and combinations such as Shift+Enter and Ctrl+S.
    const theirs = ctrlKey || metaKey || key === "Escape" || (shiftKey && key === "Enter");
    target.toggleAttribute("data-lm-suppress-shortcuts", !theirs);
  };
  addEventListener("keydown", listener, { capture: true, signal });
}

// ipywidgets leaves slider handles and the play buttons without names for a screen reader.
function nameControls(widget) {
  for (const handle of widget?.querySelectorAll("[role=slider]") ?? []) {
    const label = handle.closest(".widget-slider").querySelector("label");
    if (handle.ariaLabel !== label.textContent) handle.ariaLabel = label.textContent;
  }
  widget?.querySelectorAll(".widget-play button").forEach((button, index) => {
    button.ariaLabel = button.title = ["Play or pause", "Stop and rewind", "Repeat"][index];
  });
}
