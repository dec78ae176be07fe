// Reading a picture: point at, tap or key to a cell or a token; zoom and pan.
(() => {
  const viewer = document.querySelector(".viewer");
  if (!viewer) return;
  const [stage, lens, readout, overlay, image] = [".stage", ".lens", ".readout", "svg", "img"].map(
    (selector) => viewer.querySelector(selector),
  );
  const passage = document.querySelector(".passage");
  const spans = passage ? [...passage.children] : [];
  const { outlines, samples, lands, owners, borders } = window.nokenCells;
  const { width, height } = overlay.viewBox.baseVal;
  const caption = readout.textContent;
  const spansOf = outlines.map(() => []);
  for (const span of spans) spansOf[span.dataset.cell].push(span);
  const centres = outlines.map((points) => [0, 1].map(
    (axis) => points.reduce((sum, value, i) => sum + (i % 2 === axis ? value : 0), 0) / (points.length / 2),
  ));

  // What is chosen

  let chosen = { cell: -1 };
  const make = (tag, text) => Object.assign(document.createElement(tag), { textContent: text, dir: "auto" });
  const visible = (text) => text.replaceAll(" ", "·").replaceAll("\n", "↵").replaceAll("\t", "⇥");

  function sampleOf(span) {
    const at = spans.indexOf(span);
    const [before, after] = [new Range(), new Range()];
    before.setStartBefore(spans[Math.max(0, at - 6)]);
    before.setEndBefore(span);
    after.setStartAfter(span);
    after.setEndAfter(spans[Math.min(spans.length - 1, at + 6)]);
    return [span.textContent, span.dataset.for ?? span.textContent, `${before}`, `${after}`, Number(span.dataset.p)];
  }

  function describe(cell, span) {
    if (lands) return [make("b", `“${lands[owners[cell]][0]}”`), ` covers ${lands[owners[cell]][1]} of the map.`];
    if (!span && !samples) return [caption];
    const [token, expected, before, after, chance] = span ? sampleOf(span) : samples[cell];
    const odds = chance >= 0.001 ? `${Number((100 * chance).toPrecision(2))}%` : `1 in ${Number((1 / chance).toPrecision(2)).toLocaleString("en")}`;
    const quote = make("q", before);
    quote.append(make("b", token), after);
    return [
      make("code", visible(token)),
      ...(token === expected ? [", as the model expected"] : [", where the model expected ", make("code", visible(expected))]),
      `. Probability ${odds}.`,
      samples ? ` This cell holds ${samples[cell][5].toLocaleString("en")}.` : "",
      quote,
    ];
  }

  function choose(cell, span = spansOf[cell]?.[0]) {
    if (cell === chosen.cell && span === chosen.span) return;
    for (const old of spansOf[chosen.cell] ?? []) old.classList.remove("lit", "blank");
    chosen = { cell, span };
    for (const lit of spansOf[cell] ?? []) {
      lit.classList.add("lit");
      lit.classList.toggle("blank", lit.textContent.startsWith("\n"));
    }
    for (const polygon of overlay.children) polygon.setAttribute("points", outlines[cell]?.join(" ") ?? "");
    readout.replaceChildren(...(cell < 0 ? [caption] : describe(cell, span)));
  }

  function holds(points, x, y) {
    let inside = false;
    for (let i = 0, j = points.length - 2; i < points.length; j = i, i += 2) {
      const crosses = points[i + 1] > y !== points[j + 1] > y;
      const along = (y - points[i + 1]) / (points[j + 1] - points[i + 1]);
      if (crosses && x < points[i] + along * (points[j] - points[i])) inside = !inside;
    }
    return inside;
  }

  function chooseAt(event) {
    const box = lens.getBoundingClientRect();
    const x = (event.clientX - box.left) / box.width * width;
    const y = (event.clientY - box.top) / box.height * height;
    // Where shapes overlap, the one whose middle is nearest is meant.
    const distance = (cell) => Math.hypot(centres[cell][0] - x, centres[cell][1] - y);
    // A slice's borders are smoothed, so they do not follow its cells.
    const land = borders?.findIndex((rings) => rings.filter((ring) => holds(ring, x, y)).length % 2);
    const held = [...outlines.keys()].filter((cell) => (borders ? owners[cell] === land : holds(outlines[cell], x, y)));
    choose(held.sort((a, b) => distance(a) - distance(b))[0] ?? -1);
  }

  // Zoom and pan, in shares of the stage

  const view = { zoom: 1, x: 0, y: 0 };

  function move(dx, dy, factor = 1, [aboutX, aboutY] = [0.5, 0.5]) {
    const zoom = Math.min(24, Math.max(1, view.zoom * factor));
    const place = (at, about, step) => Math.min(0, Math.max(1 - zoom, about + (at - about) * zoom / view.zoom + step));
    Object.assign(view, { x: place(view.x, aboutX, dx), y: place(view.y, aboutY, dy), zoom });
    lens.style.transform = `translate(${100 * view.x}%, ${100 * view.y}%) scale(${zoom})`;
    lens.style.setProperty("--zoom", zoom);
    stage.classList.toggle("zoomed", zoom > 1.001);
    if (zoom > 1.5 && image.getAttribute("src") !== viewer.dataset.vector) image.src = viewer.dataset.vector;
  }

  function within(event) {
    const box = stage.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  }

  const fingers = new Map();
  stage.addEventListener("pointerdown", (event) => {
    fingers.set(event.pointerId, within(event));
    stage.setPointerCapture(event.pointerId);
    chooseAt(event);
  });
  stage.addEventListener("pointermove", (event) => {
    const [from, to] = [fingers.get(event.pointerId), within(event)];
    if (!from) return chooseAt(event);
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

  // Keys: left and right follow the text where there is one; otherwise arrows move on the picture.

  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const ZOOMS = { "+": 1.6, "=": 1.6, "-": 0.625, 0: 0 };

  function neighbour([dx, dy]) {
    const [fromX, fromY] = centres[chosen.cell] ?? [width / 2, height / 2];
    const costs = centres.map(([x, y]) => {
      const ahead = (x - fromX) * dx + (y - fromY) * dy;
      return ahead > 0 ? ahead + 2 * Math.abs((x - fromX) * dy - (y - fromY) * dx) : Infinity;
    });
    return costs.reduce((best, cost, cell) => (cost < (costs[best] ?? Infinity) ? cell : best), chosen.cell);
  }

  function onKey(event) {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow?.[0] && spans.length) {
      const span = spans[Math.max(0, Math.min(spans.length - 1, spans.indexOf(chosen.span) + arrow[0]))];
      choose(Number(span.dataset.cell), span);
      if (event.currentTarget === passage) span.scrollIntoView({ block: "nearest" });
    } else if (event.currentTarget === passage) return;
    else if (arrow) choose(neighbour(arrow));
    else if (event.key in ZOOMS) move(0, 0, ZOOMS[event.key]);
    else if (event.key === "Escape") choose(-1);
    else return;
    event.preventDefault();
    const centre = centres[chosen.cell];
    if (centre) move(0.5 - view.x - view.zoom * centre[0] / width, 0.5 - view.y - view.zoom * centre[1] / height);
  }

  Object.assign(stage, { tabIndex: 0, role: "application", ariaLabel: "The picture. Arrow keys choose a cell; plus and minus zoom." });
  for (const target of [stage, passage]) target?.addEventListener("keydown", onKey);
  passage?.addEventListener("pointerover", ({ target }) => {
    if (target.dataset.cell) choose(Number(target.dataset.cell), target);
  });

  viewer.querySelector(".controls").hidden = false;
  for (const button of viewer.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => move(0, 0, Number(button.dataset.zoom)));
  }
  const full = viewer.querySelector("[data-full]");
  full.addEventListener("click", () => {
    if (!document.fullscreenEnabled) location.href = viewer.dataset.vector;
    else if (document.fullscreenElement) document.exitFullscreen();
    else viewer.requestFullscreen();
  });
  document.addEventListener("fullscreenchange", () => {
    full.textContent = document.fullscreenElement ? "Close" : "Full screen";
  });
})();
