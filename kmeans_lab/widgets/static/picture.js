// Shows the frames that the kernel draws, and tells the kernel what screen they are for.
// picture.py puts handles.js in front of this file.

function add(parent, tag, className, attributes = {}) {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// Light text means a dark theme, in whichever application the widget is shown.
function isDark(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384;
}

function watchScreen(model, el, signal) {
  let timer, reported;
  const report = () => {
    if (signal.aborted || !el.clientWidth) return;
    const width = Math.max(240, 10 * Math.floor(el.clientWidth / 10));
    const screen = { width, ratio: Math.min(devicePixelRatio, 3), dark: isDark(el) };
    // Two views of one widget must not keep answering each other's frames.
    if (reported === (reported = JSON.stringify(screen))) return;
    model.set("screen", screen);
    model.save_changes();
  };
  const reportSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(report, timer ? 150 : 0);
  };
  const watchRatio = () => {
    const changed = () => (reportSoon(), watchRatio());
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", changed, { once: true, signal });
  };
  watchRatio();
  const resizes = new ResizeObserver(reportSoon);
  resizes.observe(el);
  const themes = new MutationObserver(reportSoon); // Applications mark theirs on the body.
  themes.observe(document.body, { attributes: true });
  signal.addEventListener("abort", () => (resizes.disconnect(), themes.disconnect()));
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

// JupyterLab would take a menu's arrow keys to change cell, and its letters as commands.
// It keeps Escape, and combinations such as Shift+Enter and Ctrl+S.
function keepPlainKeys(el, signal) {
  const decide = ({ target, key, shiftKey, ctrlKey, metaKey }) => {
    if (!el.closest(".kl-live")?.contains(target)) return;
    const theirs = ctrlKey || metaKey || key === "Escape" || (shiftKey && key === "Enter");
    target.toggleAttribute("data-lm-suppress-shortcuts", !theirs);
  };
  addEventListener("keydown", decide, { capture: true, signal });
}

// A stock slider's End key goes to the maximum that the slider had when it was first shown.
function mendEndKey(el, signal) {
  const toEnd = (event) => {
    const slider = event.target.closest(".noUi-target")?.noUiSlider;
    if (event.key !== "End" || !slider || !el.closest(".kl-live")?.contains(event.target)) return;
    event.preventDefault();
    event.stopPropagation();
    slider.set(slider.options.range.max);
  };
  addEventListener("keydown", toEnd, { capture: true, signal });
}

function render({ model, el }) {
  const life = new AbortController();
  el.classList.add("kl-picture");
  const stage = add(el, "div", "kl-stage");
  const canvas = add(stage, "canvas", "kl-canvas", { role: "img" });
  const updateHandles = createHandles(model, stage);
  const problem = add(stage, "p", "kl-problem", { role: "alert" });
  const caption = add(el, "p", "kl-caption", { role: "status" });

  let received = 0;
  let shown = 0;
  async function show() {
    const frame = model.get("frame");
    if (!frame.data) return;
    const turn = ++received;
    stage.style.width = `${frame.width}px`;
    stage.style.aspectRatio = `${frame.width} / ${frame.height}`;
    // The old picture stays up until the new one has loaded, so nothing flickers.
    const image = new Image();
    await new Promise((onload) => Object.assign(image, { onload, src: frame.data }));
    if (turn < shown) return;
    if (canvas.width !== image.width || canvas.height !== image.height) {
      [canvas.width, canvas.height] = [image.width, image.height];
      caption.style.minHeight = "";
    }
    canvas.getContext("2d", { alpha: false }).drawImage(image, 0, 0);
    canvas.dataset.frame = shown = turn;
    canvas.ariaLabel = frame.caption || frame.problem;
    canvas.classList.toggle("kl-stale", frame.stale);
    // A screen reader speaks these whenever they are set.
    if (caption.textContent !== frame.caption) caption.textContent = frame.caption;
    if (problem.textContent !== frame.problem) problem.textContent = frame.problem;
    updateHandles(frame.handles);
    nameControls(el.closest(".kl-live"));
  }

  // A shorter caption keeps the room of a longer one, so that the page below stays put.
  const growth = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.height) caption.style.minHeight = `${contentRect.height}px`;
  });
  growth.observe(caption);

  model.on("change:frame", show);
  show();
  watchScreen(model, el, life.signal);
  keepPlainKeys(el, life.signal);
  mendEndKey(el, life.signal);
  return () => {
    life.abort();
    growth.disconnect();
    model.off("change:frame", show);
  };
}

export default { render };
