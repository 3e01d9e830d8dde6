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
  let timer;
  const report = () => {
    if (signal.aborted || !el.clientWidth) return;
    const width = Math.max(240, 10 * Math.floor(el.clientWidth / 10));
    model.set("screen", { width, ratio: Math.min(devicePixelRatio, 3), dark: isDark(el) });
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
  signal.addEventListener("abort", () => resizes.disconnect());
  // The style sheet gives the color a short transition, so that a new theme is an event.
  el.addEventListener("transitionend", reportSoon, { signal });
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

function render({ model, el }) {
  const life = new AbortController();
  el.classList.add("kl-picture");
  const stage = add(el, "div", "kl-stage");
  const canvas = add(stage, "canvas", "kl-canvas", { role: "img" });
  const updateHandles = createHandles(model, stage);
  const problem = add(stage, "p", "kl-problem", { role: "alert" });
  const caption = add(el, "p", "kl-caption", { role: "status" });

  let newest = 0;
  async function show() {
    const frame = model.get("frame");
    if (!frame.data) return;
    const turn = ++newest;
    stage.style.width = `${frame.width}px`;
    stage.style.aspectRatio = `${frame.width} / ${frame.height}`;
    // The old picture stays up until the new one is decoded, so nothing flickers.
    const bitmap = await createImageBitmap(new Blob([frame.data], { type: frame.mime }));
    if (turn === newest) {
      if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
        [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
        caption.style.minHeight = "";
      }
      canvas.getContext("2d").drawImage(bitmap, 0, 0);
      canvas.setAttribute("aria-label", frame.caption || frame.problem);
      canvas.classList.toggle("kl-stale", frame.stale);
      if (caption.textContent !== frame.caption) caption.textContent = frame.caption;
      if (problem.textContent !== frame.problem) problem.textContent = frame.problem;
      updateHandles(frame.handles);
      nameControls(el.closest(".kl-live"));
      canvas.dataset.frame = turn;
    }
    bitmap.close();
  }

  // A shorter caption keeps the room of a longer one, so that the page below stays put.
  const growth = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.height) caption.style.minHeight = `${contentRect.height}px`;
  });
  growth.observe(caption);

  model.on("change:frame", show);
  show();
  watchScreen(model, el, life.signal);
  return () => {
    life.abort();
    growth.disconnect();
    model.off("change:frame", show);
  };
}

export default { render };
