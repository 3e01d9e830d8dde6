// Presents a whole notebook. Its cells are drawn again, by Jupyter's own renderers, on screens
// that lie on top of each other. So a widget is ready, at its full size, before its turn comes.

// What a cell shows, as MIME bundles.
function bundlesOf(cell) {
  const { cell_type, source, metadata, attachments = {} } = cell.toJSON();
  const pasted = (_, at) => `data:${Object.entries(attachments[at] ?? {})[0]?.join(";base64,")}`;
  if (cell_type === "markdown") {
    return [{ "text/markdown": source.replace(/attachment:([^\s)"]+)/g, pasted) }];
  }
  const outputs = Array.from(cell.outputs ?? [], (_, i) => cell.outputs.get(i).data);
  if (!outputs.length || metadata.jupyter?.source_hidden) return outputs;
  return [{ "text/markdown": `~~~python\n${source}\n~~~` }, ...outputs];
}

// Fills the deck with screens, as the cells' slide types say, and returns the renderers.
function drawScreens(deck, { context, rendermime }) {
  return [...context.model.cells].flatMap((cell) => {
    const [type, bundles] = [cell.getMetadata("slideshow")?.slide_type, bundlesOf(cell)];
    if (type === "notes" || type === "skip" || !bundles.length) return [];
    const screen = (type === "-" || type === "fragment") && deck.lastChild;
    const part = add(screen || add(deck, "section", ""), "div", `kl-part kl-${type}`);
    // These are copies, because a widget's renderer writes to its bundle when it is disposed of.
    return structuredClone(bundles).flatMap((data) => {
      const mime = rendermime.preferredMimeType(data, cell.trusted ? "any" : "ensure");
      if (!mime) return [];
      const renderer = rendermime.createRenderer(mime);
      renderer.constructor.attach(renderer, part);
      renderer.renderModel(rendermime.createModel({ data, trusted: cell.trusted }));
      return renderer;
    });
  });
}

// Takes one step on a screen, forward (1) or back (-1). Returns whether there was one to take.
function step(screen, by) {
  const folds = [...screen.querySelectorAll(".kl-fragment, details")];
  const isOpen = (fold) => fold.hasAttribute("open");
  const fold = by > 0 ? folds.find((one) => !isOpen(one)) : folds.findLast(isOpen);
  const top = screen.scrollTop;
  if (screen.querySelector(".kl-picture")?.stepOn?.(by)) return true;
  fold?.toggleAttribute("open");
  if (!fold) screen.scrollTop += 0.8 * by * screen.clientHeight;
  return fold || screen.scrollTop !== top;
}

function render({ model, el }) {
  let place = 0;

  function present(start) {
    const deck = add(document.body, "div", "kl-deck", { tabindex: 0 });
    const renderers = drawScreens(deck, model.widget_manager);
    const screens = [...deck.children];
    const go = (index) => {
      place = Math.max(0, Math.min(index, screens.length - 1));
      screens.forEach((screen, i) => (screen.inert = i !== place));
      // A rehearsal must not leave an answer showing on a later screen.
      for (const screen of screens.slice(place + 1)) while (step(screen, -1));
      deck.dataset.place = `${place + 1} / ${screens.length}`;
      deck.focus();
    };
    const listener = (event) => {
      const inWidget = event.target.closest(".kl-live") && event.key !== "F5";
      const [by, jump] = [CLICKER[event.key], { ArrowRight: 1, ArrowLeft: -1 }[event.key]];
      if (event.key === "Escape") document.exitFullscreen();
      if (!by && (inWidget || event.key === "Tab")) return;
      take(event); // No key may reach the hidden notebook, and a clicker's F5 would reload it.
      if (jump || (by && !step(screens[place], by))) go(place + (by ?? jump));
    };
    const leave = () => {
      removeEventListener("keydown", listener, true);
      renderers.forEach((renderer) => renderer.dispose());
      deck.remove();
      resume.hidden = false;
    };
    addEventListener("keydown", listener, true);
    deck.onfullscreenchange = () => document.fullscreenElement || leave();
    deck.requestFullscreen().then(() => go(start), leave);
    go(start);
  }

  el.classList.add("jupyter-widgets");
  const [begin, resume] = [0, 1].map(() => add(el, "button", "jupyter-button kl-start"));
  Object.assign(begin, { textContent: "Present the lecture", onclick: () => present(0) });
  Object.assign(resume, { textContent: "Resume", onclick: () => present(place), hidden: true });
  if (!model.widget_manager?.context || !document.fullscreenEnabled) {
    el.textContent = "To present the lecture, open this notebook in JupyterLab, on a computer.";
  }
}

export default { render };
