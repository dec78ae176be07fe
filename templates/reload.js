// Added to each page by `noken serve`, and never published.
(() => {
  const shown = document.currentScript.dataset.build;
  const panel = Object.assign(document.createElement("pre"), { id: "noken-error", role: "alert", hidden: true });
  panel.style.cssText = "position:fixed;inset:auto 0 0;z-index:9;margin:0;padding:1.5rem;max-height:50vh;" +
    "overflow:auto;background:#7a1d0c;color:#fff;font-size:15px;white-space:pre-wrap";
  document.body.append(panel);
  setInterval(async () => {
    const state = await fetch("/.noken-state").then((reply) => reply.json(), () => null);
    if (!state) return;
    if (state.build !== shown) location.reload();
    if (panel.textContent !== state.error) Object.assign(panel, { textContent: state.error, hidden: !state.error });
  }, 400);
})();
