// Measures the room that the window leaves for the picture, in the page and when presenting.

const SLIDE = [800, 450]; // A presented widget is laid out at about this size, and then enlarged.
const AMPLE = 160_000; // With fewer square pixels than this, only the main controls need fit.
const LEAST_HEIGHT = 130;

// Light text means a dark theme, in whichever application the widget is shown.
function isDark(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384;
}

function watchScreen(el, stage, changed, signal) {
  const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
  let timer;

  function measure() {
    const live = el.closest(".kl-live");
    if (signal.aborted || !live || !el.clientWidth) return;
    const presenting = live.closest(":fullscreen");
    const across = Math.min(innerWidth / SLIDE[0], innerHeight / SLIDE[1]);
    const zoom = presenting ? Math.max(1, Math.floor(20 * across) / 20) : 0;
    live.style.setProperty("--kl-zoom", zoom || 1);
    const pane = live.closest(".jp-Notebook");
    if (pane) resizes.observe(pane);

    // A frame around one cell's output, as on Colab, grows to fit whatever is in it.
    const outer = self === top || presenting ? innerHeight : 0.7 * screen.availHeight;
    const inner = presenting ? outer : Math.min(outer, pane?.clientHeight ?? outer);
    const width = Math.max(240, 10 * Math.floor(el.clientWidth / 10));
    const roomBelow = (first) => {
      const used = el.getBoundingClientRect().bottom - first.getBoundingClientRect().top;
      return (inner - used + stage.getBoundingClientRect().height) / (zoom || 1) - 8;
    };
    let height = roomBelow(el.parentElement);
    const main = live.querySelector(".kl-main");
    if (main && width * height < AMPLE) height = roomBelow(main);
    if (presenting) live.scrollTop = live.scrollHeight;
    changed({
      width,
      height: Math.max(LEAST_HEIGHT, 5 * Math.floor(height / 5)),
      ratio: Math.min(devicePixelRatio * (zoom || 1), 3),
      dark: isDark(el),
      zoom,
      asks: true,
      motion: !lessMotion.matches,
    });
  }

  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(measure, timer ? 100 : 0);
  };
  lessMotion.addEventListener("change", soon, { signal });
  addEventListener("resize", soon, { signal });
  document.addEventListener("fullscreenchange", measure, { signal });
  const resizes = new ResizeObserver(() => {
    if (el.parentElement) resizes.observe(el.parentElement); // Controls may wrap, or come and go.
    soon();
  });
  resizes.observe(el);
  const themes = new MutationObserver(soon); // Applications mark theirs on the body.
  themes.observe(document.body, { attributes: true });
  signal.addEventListener("abort", () => (resizes.disconnect(), themes.disconnect()));
}
