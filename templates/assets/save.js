// Saves the picture as SVG or PNG. From file:// a browser would open a plain link instead of saving
// it, and would not let it be drawn on a canvas, so the picture comes as a script.
(() => {
  const LONGER_SIDE = 3000; // pixels

  async function rasterise(svg) {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
    await image.decode();
    const scale = LONGER_SIDE / Math.max(image.width, image.height);
    const size = { width: Math.round(scale * image.width), height: Math.round(scale * image.height) };
    const canvas = Object.assign(noken.make("canvas"), size);
    canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
    return new Promise((done) => canvas.toBlob(done));
  }

  async function save({ href, download }) {
    if (!window.nokenArt) await noken.load(new URL("art.js", href));
    const svg = new Blob([nokenArt], { type: "image/svg+xml" });
    const file = download.endsWith(".png") ? await rasterise(svg) : svg;
    Object.assign(noken.make("a"), { href: URL.createObjectURL(file), download }).click();
  }

  for (const link of document.querySelectorAll("[data-save]")) {
    link.parentElement.hidden = false;
    link.addEventListener("click", (event) => {
      event.preventDefault();
      save(link).catch(() => (link.nextElementSibling.textContent = "could not be saved; try again"));
    });
  }
})();
