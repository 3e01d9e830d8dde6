// What several widgets need. Python joins the scripts into one module.

const NO_KERNEL = "The kernel has restarted or stopped. Run this cell again.";
const CLICKER = { PageDown: 1, PageUp: -1 };

const take = (event) => (event.preventDefault(), event.stopImmediatePropagation());

function add(parent, tag, className, attributes = {}) {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const isCutOff = (el) => el.closest(".jupyter-widgets-disconnected");

// Returns whether there was a kernel to send it to.
function tell(model, el, message, buffers) {
  if (isCutOff(el)) return false;
  try {
    model.send(message, undefined, buffers);
    return true;
  } catch {
    return false;
  }
}

function download(name, data) {
  const href = URL.createObjectURL(new Blob([data]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
