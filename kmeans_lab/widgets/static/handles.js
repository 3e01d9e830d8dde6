// Drag handles and a keyboard cursor, laid over one panel of the picture.
// A spot is [across, up] as fractions of that panel; a place is the same in the data's units.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_STEP = 0.02;
const DOUBLE_CLICK = { milliseconds: 500, pixels: 6 };

const inside = (spot) => spot.map((fraction) => Math.min(1, Math.max(0, fraction)));

function put(element, spot) {
  element.spot = inside(spot);
  element.style.left = `${100 * element.spot[0]}%`;
  element.style.bottom = `${100 * element.spot[1]}%`;
}

// Returns a function that brings the handles up to date with a frame.
function createHandles(model, stage) {
  const panel = add(stage, "div", "kl-panel");
  const surface = add(panel, "div", "kl-surface", { tabindex: 0, role: "application" });
  const cursor = add(surface, "div", "kl-cursor");
  const handles = [];
  let shown = null;
  let waiting = [];
  let serial = 0;
  let stroke = 0; // The same for all the gestures of one drag, or of one key held down.
  let first; // The last pointerdown that was not the second half of a double click.
  put(cursor, [0.5, 0.5]);

  const toPlace = (spot) => shown.limits.map(([low, high], i) => low + spot[i] * (high - low));
  const toSpot = (place) => shown.limits.map(([low, high], i) => (place[i] - low) / (high - low));

  // While the kernel is busy, ipywidgets sends only the latest value of a trait. So the value is
  // every gesture that no frame has answered yet, and a quick second click is never lost.
  function send(kind, element, index) {
    const last = waiting.at(-1);
    if (kind === "move" && last?.kind === kind && last.stroke === stroke) waiting.pop();
    serial = Math.max(serial + 1, Date.now());
    waiting.push({ serial, stroke, kind, index, place: toPlace(element.spot) });
    model.set("gestures", [...waiting]);
    model.save_changes();
  }

  function spotOf(event) {
    const box = panel.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  }

  const isNear = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < DOUBLE_CLICK.pixels;

  function onDrag(element, started, moved) {
    let down;
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      const isSecond =
        event.timeStamp - first?.timeStamp < DOUBLE_CLICK.milliseconds && isNear(event, first);
      if (!isSecond) first = event;
      down = event;
      stroke = Math.random();
      started(spotOf(event), isSecond);
    });
    element.addEventListener("pointermove", (event) => {
      // The tremor of a click is not a drag.
      if (!element.hasPointerCapture(event.pointerId) || (down && isNear(event, down))) return;
      down = null;
      moved(spotOf(event));
    });
    element.addEventListener("keydown", (event) => event.repeat || (stroke = Math.random()));
  }

  function nudge(element, event, steps = 1) {
    const arrow = ARROWS[event.key];
    if (!arrow) return false;
    event.preventDefault();
    put(element, element.spot.map((fraction, i) => fraction + arrow[i] * KEY_STEP * steps));
    return true;
  }

  function addHandle(index) {
    const handle = add(panel, "div", "kl-handle", { tabindex: 0, role: "application" });
    const remove = () => shown.removable && send("remove", handle, index);
    let grip;
    onDrag(
      handle,
      (spot) => (grip = spot.map((fraction, i) => fraction - handle.spot[i])),
      (spot) => {
        put(handle, spot.map((fraction, i) => fraction - grip[i]));
        send("move", handle, index);
      },
    );
    // If the first click made this handle, the second must not take it away.
    handle.addEventListener("dblclick", () => first.target === handle && remove());
    handle.addEventListener("keydown", (event) => {
      if (nudge(handle, event, event.shiftKey ? 5 : 1)) send("move", handle, index);
      if (event.key === "Delete" || event.key === "Backspace") remove();
    });
    return handle;
  }

  onDrag(
    surface,
    (spot, isSecond) => (put(cursor, spot), isSecond || send("press", cursor)),
    (spot) => (put(cursor, spot), send("sweep", cursor)),
  );
  surface.addEventListener("keydown", (event) => {
    if (nudge(cursor, event) && event.shiftKey) send("sweep", cursor);
    const pressed = event.key === " " || (event.key === "Enter" && !event.shiftKey);
    if (pressed) event.preventDefault(), send("press", cursor);
  });

  return function update(next) {
    panel.hidden = !next;
    if (!next) return void (waiting = []);
    shown = next;
    waiting = waiting.filter((gesture) => gesture.serial > shown.handled);
    serial = Math.max(serial, shown.handled);
    ["left", "bottom", "width", "height"].forEach((side, i) => {
      panel.style[side] = `${100 * shown.box[i]}%`;
    });
    panel.classList.toggle("kl-grab", shown.grab);
    surface.hidden = !shown.click;
    surface.ariaLabel = `Plot. Arrow keys move a cursor; Enter will ${shown.click}.`;

    while (handles.length > shown.places.length) {
      const handle = handles.pop();
      if (handle === document.activeElement) (handles.at(-1) ?? surface).focus();
      handle.remove();
    }
    shown.places.forEach((place, index) => {
      const handle = (handles[index] ??= addHandle(index));
      // A frame that is behind the user's hand must not pull the handle back.
      if (!handle.spot || !waiting.some((gesture) => gesture.index === index)) {
        put(handle, toSpot(place));
      }
      const where = place.map((value) => Number(value.toPrecision(3))).join(", ");
      const keys = `Arrow keys move it${shown.removable ? "; Delete removes it" : ""}.`;
      handle.ariaLabel = `center ${index} at ${where}. ${keys}`;
    });
  };
}
