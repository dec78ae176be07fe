// What the visitor has chosen: by pointer, by key or by the address. Every view follows it.
(() => {
  const { shapes, lens, veil, text, readout, play, asked } = noken;
  const [entrance, stage, hint] = [".entrance", ".stage", ".hint"].map((part) => document.querySelector(part));
  const control = (name) => entrance.querySelector(`[data-control=${name}]`);
  const entries = [...entrance.querySelectorAll("[data-light]")];
  const steps = text.length ? text.surprises : nokenCells.largest ?? [];
  let held; // a word, or just { cell }
  let lit; // an entry of the key

  // Showing

  const outline = (choice) => shapes.all[choice?.cell]?.data ?? "";
  const step = () => steps.indexOf(text.length ? held?.at : held?.cell);

  function show(choice) {
    for (const path of stage.querySelectorAll("path:not(.hint)")) path.setAttribute("d", outline(choice));
    text.mark("lit", choice?.span ? [choice.span] : []);
    text.mark("blank", choice?.span?.textContent.startsWith("\n") ? [choice.span] : []);
    text.mark("kin", text.uses[choice?.cell]?.filter((span) => span !== choice.span) ?? []);
    if (choice) readout.choice(choice);
    else if (lit) readout.light(lit);
    else readout.caption();
  }

  function showLight() {
    const cells = lit?.dataset.cells.split(" ").filter(Boolean).map(Number) ?? [];
    const ofTheme = text.spans.filter((span) => lit && span.dataset.in === lit.dataset.light);
    // A shape of a long text holds other words besides a theme's.
    text.mark("lighted", lit?.dataset.light.startsWith("theme") ? ofTheme : cells.flatMap((cell) => text.uses[cell]));
    for (const entry of entries) entry.ariaPressed = entry === lit;
    entrance.classList.toggle("lighting", Boolean(lit));
    if (lit) veil.show(cells);
    else veil.lift();
  }

  function choose(choice, entry = lit) {
    play.stop();
    [held, lit] = [choice, entry];
    entrance.classList.toggle("chosen", Boolean(held || lit));
    control("next").firstChild.textContent = step() < 0 ? "Surprises" : `${step() + 1} of ${steps.length}`;
    hint.setAttribute("d", "");
    showLight();
    show(held);
    text.bring(held?.span);
  }

  // One that was not chosen on the picture may lie outside the part that is zoomed in on.
  function travel(choice) {
    choose(choice);
    if (choice) lens.centreOn(choice.cell);
  }

  // The word may be on another page of a long text.
  function goToWord(to, by) {
    if (text.word(to)) travel(text.word(to));
    else location.assign(`${text.addressOf(to)}&by=${by}`);
  }

  const clear = () => choose(undefined, null);

  function preview(choice) {
    if (held || play.place() !== undefined) hint.setAttribute("d", outline(choice));
    else show(choice);
  }

  function stepBy(change, by) {
    const to = steps.at(step() < 0 && change < 0 ? -1 : (step() + change) % steps.length);
    if (!text.length) travel({ cell: to });
    else goToWord(to, by);
  }

  // Pointers. A swipe is no click, so it chooses nothing.

  const inCell = (cell) => (cell === undefined ? undefined : text.wordIn(cell));
  const underPointer = ({ target }) => text.wordOf(target.closest("[data-cell]"));
  lens.onTap((cell) => choose(inCell(cell)));
  lens.onHover((cell) => preview(inCell(cell)));
  text.passage?.addEventListener("click", (event) => getSelection().isCollapsed && underPointer(event) && travel(underPointer(event)));
  text.passage?.addEventListener("pointerover", (event) => event.pointerType !== "touch" && preview(underPointer(event)));
  text.passage?.addEventListener("pointerleave", () => preview());
  for (const entry of entries) entry.addEventListener("click", () => choose(undefined, entry === lit ? null : entry));
  control("previous").addEventListener("click", () => stepBy(-1, "previous"));
  control("next").addEventListener("click", () => stepBy(1, "next"));
  control("close").addEventListener("click", () => {
    clear();
    stage.focus({ preventScroll: true });
  });
  entrance.querySelector(".lede a")?.addEventListener("click", (event) => {
    const word = text.word(steps[0]);
    if (!word || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    travel(word);
  });
  play.listen({
    finished() {
      clear();
      remember();
    },
    starting() {
      const from = held?.span ? held.at : text.start;
      clear();
      return from;
    },
  });

  // Keys. Left and right follow the text where there is one; otherwise arrows move on the picture.

  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const ZOOMS = { "+": 1.6, "=": 1.6, "-": 0.625, 0: 0 };

  function along(change, by) {
    const from = play.place() ?? (held?.span ? held.at : undefined);
    const to = from === undefined ? text.start : Math.max(0, Math.min(text.length - 1, from + change));
    goToWord(to, by);
  }

  function onKey(event) {
    const { key, currentTarget } = event;
    const by = currentTarget === stage ? "picture" : "text";
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (ARROWS[key]?.[0] && text.length) along(ARROWS[key][0], by);
    else if ((key === "n" || key === "p") && steps.length) stepBy(key === "n" ? 1 : -1, by);
    else if (currentTarget !== stage) return;
    else if (key in ARROWS) travel(inCell(shapes.beside(held?.cell, ARROWS[key])));
    else if (key === " " && text.length) play.toggle();
    else if (key in ZOOMS) {
      lens.zoom(ZOOMS[key]);
      if (held) lens.centreOn(held.cell);
    } else return;
    event.preventDefault();
  }

  Object.assign(stage, { tabIndex: 0, role: "application", ariaLabel: "The picture. Arrow keys choose a shape; plus and minus zoom." });
  for (const target of [stage, text.passage]) target?.addEventListener("keydown", onKey);
  addEventListener("keydown", ({ key }) => key === "Escape" && clear());

  // The address. It is written once a key is let go, since browsers limit how often it may be.

  function remember() {
    const place = play.place();
    if (place !== undefined) noken.remember({ word: place + 1, by: "place" });
    else noken.remember({ word: held?.span && held.at + 1, shape: held && !held.span && held.cell + 1, light: lit?.dataset.light });
  }

  entrance.addEventListener("click", remember);
  addEventListener("keyup", remember);

  entrance.querySelector(".controls").hidden = control("close").hidden = false;
  entrance.querySelector(".stepper").hidden = !steps.length;
  // `by` is the control with which the visitor came from another part of the text.
  const [word, cell, by] = [text.word(asked("word") - 1), asked("shape") - 1, asked("by")];
  choose(word ?? inCell(shapes.all[cell]?.cell), entries.find((entry) => entry.dataset.light === asked("light")));
  if (word && (by === "play" || by === "place")) {
    clear();
    play.begin(word.at, by === "play");
  }
  const controls = ["play", "place", "previous", "next"].map((name) => [name, control(name)]);
  new Map([...controls, ["picture", stage], ["text", text.passage]]).get(by)?.focus({ preventScroll: true });
})();
