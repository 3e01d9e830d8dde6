// Shows the frames that the kernel draws, and asks for the ones that this view still lacks.

const GLIDE = 500; // Milliseconds.
const REST = 150; // After this long with no change, a light frame is replaced by a sharp one.
const IN_USE = ":hover, :focus-within, :fullscreen *";

const same = (a, b) => Object.keys(a).every((key) => a[key] === b[key]);

// Calls `show` with each frame that is for this view. Returns a function that takes its screen.
function followFrames(model, el, show, signal) {
  let screen; // This view's.
  let latest; // The latest frame for that screen.
  let change; // The number of the latest change in the kernel,
  let began; // and when we heard of it.
  let asked; // The id of a request that has no answer yet. There is only ever one.
  let leads = false; // Whether the kernel draws each change for this view first.
  let timer;

  function ask(sharp) {
    const progress = Math.min(1, (performance.now() - began) / GLIDE);
    leads ||= document.hasFocus() && el.closest(".kl-live").matches(IN_USE);
    asked = Math.random();
    tell(model, el, { screen, change, progress, sharp, leads, id: asked });
  }

  function plan() {
    clearTimeout(timer);
    const isBehind = latest?.change !== change || latest.progress < 1;
    el.dataset.resting = !isBehind && latest.sharp;
    if (!screen || asked || signal.aborted) return;
    if (isBehind) ask(!latest);
    else if (!latest.sharp) timer = setTimeout(ask, REST, true);
  }

  async function receive() {
    el.dataset.resting = false;
    const frame = model.get("frame");
    if (frame.change !== change) {
      began = change === undefined ? -Infinity : performance.now();
      [change, asked] = [frame.change, null];
    }
    if (frame.answers === asked) asked = null;
    const isMine = screen && same(screen, frame.screen);
    if (isMine) latest = frame;
    if (frame.leads) leads = Boolean(isMine);
    if (isMine || !screen) await show(frame);
    plan();
  }

  model.on("change:frame", receive);
  signal.addEventListener("abort", () => (model.off("change:frame", receive), clearTimeout(timer)));
  receive();
  return (measured) => {
    if (screen && same(screen, measured)) return;
    [screen, latest, asked] = [measured, null, null];
    plan();
  };
}

function render({ model, el }) {
  const life = new AbortController();
  const kernel = model.widget_manager?.kernel; // Only Jupyter's own manager has one.
  el.classList.add("kl-picture");
  add(el, "style", "").textContent = `.${model.get("still")} { display: none !important; }`;
  const stage = add(el, "div", "kl-stage");
  const canvas = add(stage, "canvas", "kl-canvas", { role: "img" });
  const updateHandles = createHandles(model, stage);
  const problem = add(stage, "p", "kl-problem", { role: "alert" });
  const foot = add(el, "div", "kl-foot");
  const caption = add(foot, "p", "kl-caption", { role: "status" });
  const tools = add(foot, "div", "kl-tools");

  // A screen reader speaks these whenever they are set.
  const write = (element, words) => element.textContent === words || (element.textContent = words);
  const say = (words) => write(problem, words);

  let received = 0;
  let shown = 0;
  async function show(frame) {
    const turn = ++received;
    // The old picture stays up until the new one has loaded, so nothing flickers.
    const image = new Image();
    await new Promise((onload) => Object.assign(image, { onload, src: frame.data }));
    if (turn < shown) return;
    stage.style.width = `${frame.width}px`;
    stage.style.aspectRatio = `${frame.width} / ${frame.height}`;
    [canvas.width, canvas.height] = [image.width, image.height];
    canvas.getContext("2d", { alpha: false }).drawImage(image, 0, 0);
    shown = turn;
    Object.assign(canvas.dataset, { frame: turn, change: frame.change });
    canvas.ariaLabel = frame.caption || frame.problem;
    canvas.classList.toggle("kl-stale", frame.stale);
    write(caption, frame.caption);
    say(kernel === null || kernel?.isDisposed ? NO_KERNEL : frame.problem);
    updateHandles(frame.handles);
    nameControls(el.closest(".kl-live"));
  }

  // A shorter caption keeps the room of a longer one, so that the picture and the page stay put.
  let width;
  const growth = new ResizeObserver(([{ contentRect: now }]) => {
    caption.style.minHeight = width === (width = now.width) ? `${now.height}px` : "";
  });
  growth.observe(caption);

  // ipywidgets takes a moment to mark the widget after a restart, and never does after a shutdown.
  model.on("comm_live_update", () => setTimeout(() => say(isCutOff(el) ? NO_KERNEL : ""), 100));
  kernel?.disposed?.connect(() => say(NO_KERNEL));

  // For a lecture. The clicks are counted here too, so that it never waits for the kernel.
  el.stepOn = (turn) => {
    const { clicks } = model.get("frame");
    const at = clicks.at + turn;
    const moves = at >= 0 && at <= clicks.last && tell(model, el, { turn });
    if (moves) clicks.at = at;
    return moves;
  };

  addSaveMenu(tools, model, el, say);
  addPresentButton(tools, el, life.signal);
  handleKeys(model, el, life.signal);
  watchScreen(el, stage, followFrames(model, el, show, life.signal), life.signal);
  return () => (life.abort(), growth.disconnect());
}

export default { render };
