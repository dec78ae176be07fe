// Added to each page by `noken serve`, and never published.
(() => {
  const shown = document.currentScript.dataset.build;
  const STYLE = "position:fixed;z-index:9;margin:0;color:#fff;font:14px/1.5 ui-monospace,Menlo,monospace;white-space:pre-wrap;";
  const add = (tag, id, role, style) => {
    const element = Object.assign(document.createElement(tag), { id, role });
    element.style.cssText = STYLE + style;
    return document.body.appendChild(element);
  };
  const status = add("p", "noken-status", "status", "top:.6rem;right:.6rem;max-width:min(34rem,100vw - 3rem);padding:.5rem .9rem");
  const error = add("pre", "noken-error", "alert", "inset:auto 0 0;max-height:50vh;overflow:auto;padding:1.5rem;background:#7a1d0c");

  function write(element, text) {
    element.hidden = !text;
    if (element.textContent !== text) element.textContent = text;
  }

  function show({ message = "", share = 0, problem = "" }) {
    write(status, message);
    write(error, problem);
    status.style.background = `linear-gradient(to right, #a63d17 ${100 * share}%, #3b3733 0)`;
  }

  async function poll() {
    const state = await fetch("/.noken-state").then((reply) => reply.json()).catch(() => null);
    if (!state) show({ message: "The preview has stopped. Run `noken serve` to follow your edits again." });
    else if (state.building) show({ message: `Building. ${state.doing}`, share: state.share });
    else if (state.error) show({ problem: `The build has stopped, until the next edit.\n\n${state.error}` });
    else if (state.build !== shown) return location.reload();
    else show({});
    setTimeout(poll, 400);
  }

  document.querySelector("#way-back")?.setAttribute("href", "/"); // and not to the published site
  show({});
  poll();
})();
