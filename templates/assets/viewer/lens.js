// Zooming and panning the picture, in shares of its stage.
noken.lens = (() => {
  const { shapes } = noken;
  const viewer = document.querySelector(".viewer");
  const [stage, lens, image] = [".stage", ".lens", "img"].map((part) => viewer.querySelector(part));
  const MOST_ZOOM = 24;
  const [MOUSE_REACH, FINGER_REACH, TREMBLE] = [10, 18, 8]; // pixels
  const view = { zoom: 1, x: 0, y: 0 };

  function move(dx, dy, factor = 1, [aboutX, aboutY] = [0.5, 0.5]) {
    const zoom = Math.min(MOST_ZOOM, Math.max(1, view.zoom * factor));
    const place = (at, about, step) => Math.min(0, Math.max(1 - zoom, about + (at - about) * zoom / view.zoom + step));
    Object.assign(view, { x: place(view.x, aboutX, dx), y: place(view.y, aboutY, dy), zoom });
    lens.style.transform = `translate(${100 * view.x}%, ${100 * view.y}%) scale(${zoom})`;
    lens.style.setProperty("--zoom", zoom);
    stage.classList.toggle("zoomed", zoom > 1.001);
    if (zoom > 1.5 && image.getAttribute("src") !== viewer.dataset.vector) image.src = viewer.dataset.vector;
  }

  function centreOn(cell) {
    const { x, y } = shapes.all[cell];
    move(0.5 - view.x - view.zoom * x / shapes.width, 0.5 - view.y - view.zoom * y / shapes.height);
  }

  function cellAt({ clientX, clientY, pointerType }) {
    const box = lens.getBoundingClientRect();
    const scale = shapes.width / box.width;
    const reach = pointerType === "touch" ? FINGER_REACH : MOUSE_REACH;
    return shapes.at((clientX - box.left) * scale, (clientY - box.top) * scale, reach * scale);
  }

  function within({ clientX, clientY }) {
    const box = stage.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  }

  const fingers = new Map();
  let pressed; // where the press began, until it turns out to be a drag or a pinch
  stage.addEventListener("pointerdown", (event) => {
    fingers.set(event.pointerId, within(event));
    pressed = fingers.size === 1 ? event : undefined;
    stage.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", (event) => {
    const [from, to] = [fingers.get(event.pointerId), within(event)];
    if (!from) return;
    if (pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > TREMBLE) pressed = undefined;
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    const span = (point) => Math.hypot(point[0] - other[0], point[1] - other[1]) || 1;
    if (other) move(0, 0, span(to) / span(from), other);
    else move(to[0] - from[0], to[1] - from[1]);
    fingers.set(event.pointerId, to);
  });
  for (const end of ["pointerup", "pointercancel"]) stage.addEventListener(end, (event) => fingers.delete(event.pointerId));
  stage.addEventListener("dblclick", (event) => move(0, 0, 2, within(event)));
  stage.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !document.fullscreenElement) return; // a plain wheel scrolls the page
    event.preventDefault();
    move(0, 0, Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 120), within(event));
  }, { passive: false });

  for (const button of viewer.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => move(0, 0, Number(button.dataset.zoom)));
  }
  const full = viewer.querySelector("[data-full]");
  full.hidden = !document.fullscreenEnabled;
  full.addEventListener("click", () => (document.fullscreenElement ? document.exitFullscreen() : viewer.requestFullscreen()));
  document.addEventListener("fullscreenchange", () => {
    full.ariaLabel = document.fullscreenElement ? "Leave full screen" : "Full screen";
  });

  return {
    zoom: (factor) => move(0, 0, factor),
    centreOn,
    onTap: (listener) => stage.addEventListener("click", () => pressed && listener(cellAt(pressed))),
    onHover(listener) {
      stage.addEventListener("pointermove", (event) => event.pointerType !== "touch" && !fingers.size && listener(cellAt(event)));
      stage.addEventListener("pointerleave", () => listener());
    },
  };
})();
