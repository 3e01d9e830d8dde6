// Buttons that move a file or some text between the user's computer and the kernel.

// Jupyter drops its connection to the kernel on a message of over 10 MiB.
const PART_BYTES = 4 * 2 ** 20;
const RUN_AGAIN = "Run this cell again";

// Returns whether there was a kernel to send it to.
async function upload(model, el, file) {
  const about = { name: file.name, size: file.size };
  if (file.size === 0 || file.size > model.get("max_bytes")) {
    return tell(model, el, { ...about, start: 0 });
  }
  for (let start = 0; start < file.size; start += PART_BYTES) {
    const part = await file.slice(start, start + PART_BYTES).arrayBuffer();
    if (!tell(model, el, { ...about, start }, [part])) return false;
  }
  return true;
}

function render({ model, el }) {
  const button = add(el, "button", "jupyter-widgets jupyter-button widget-button");
  button.style.width = "auto";

  const say = (words) => (button.textContent = words ?? model.get("label"));
  const actions = {
    upload() {
      const input = Object.assign(document.createElement("input"), { type: "file" });
      input.accept = model.get("accept");
      input.onchange = () => {
        say("Uploading…");
        upload(model, el, input.files[0]).then(
          (sent) => sent || say(RUN_AGAIN),
          () => say("That file cannot be read. Try another"),
        );
      };
      input.click();
    },
    download() {
      waiting = tell(model, el, {});
      say(waiting ? "Preparing…" : RUN_AGAIN);
    },
    async copy() {
      try {
        await navigator.clipboard.writeText(model.get("text"));
        say("Copied");
      } catch {
        say("Select the code to copy it");
      }
      setTimeout(() => say(), 2000);
    },
  };

  // Every view of the widget hears the kernel's reply, but only the one that asked saves it.
  let waiting = false;
  model.on("msg:custom", (reply, buffers) => {
    if (waiting && buffers?.length) download(reply.name, buffers[0]);
    waiting = false;
    say();
  });
  button.onclick = actions[model.get("action")];
  say();
}

export default { render };
