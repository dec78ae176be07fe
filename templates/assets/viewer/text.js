// The text beside the picture. A long one runs over several pages, and a private one is not there.
// A word is { cell, at, span, quote, expected, chance }, where `at` is its place in the whole text.
noken.text = (() => {
  const { text: { length = 0, partLength, surprises = [] } = {}, samples } = nokenCells;
  const passage = document.querySelector(".passage");
  const spans = [...(passage?.children ?? [])];
  const start = Number(passage?.dataset.start ?? 0);
  const parts = [...document.querySelectorAll(".text .jumps a")];
  const CONTEXT = 6;
  const uses = noken.shapes.all.map(() => []);
  for (const span of spans) uses[span.dataset.cell].push(span);

  // Nothing, if it is on another page.
  function word(at) {
    const index = at - start;
    const span = spans[index];
    if (!span) return;
    const [before, after] = [new Range(), new Range()];
    before.setStartBefore(spans[Math.max(0, index - CONTEXT)]);
    before.setEndBefore(span);
    after.setStartAfter(span);
    after.setEndAfter(spans[Math.min(spans.length - 1, index + CONTEXT)]);
    const quote = [`${before}`, span.textContent, `${after}`];
    return { cell: Number(span.dataset.cell), at, span, quote, expected: span.dataset.for, chance: Number(span.dataset.p) };
  }

  const wordOf = (span) => word(start + spans.indexOf(span));

  // A cell's most surprising word on this page, or else in the whole text.
  function wordIn(cell) {
    const [rarest] = uses[cell].toSorted((a, b) => a.dataset.p - b.dataset.p);
    const sample = Object.entries(samples ?? {}).map(([name, column]) => [name, column[cell]]);
    return rarest ? wordOf(rarest) : { cell, ...Object.fromEntries(sample) };
  }

  function mark(name, chosen) {
    for (const span of passage?.querySelectorAll(`.${name}`) ?? []) span.classList.remove(name);
    for (const span of chosen) span.classList.add(name);
  }

  // The cells that have been drawn once the word at this place is read.
  const firsts = uses.map((own, cell) => samples?.first[cell] ?? (own.length ? start + spans.indexOf(own[0]) : 0));
  const drawnBy = (at) => [...firsts.keys()].filter((cell) => firsts[cell] <= at);

  const partOf = (at) => Math.floor(at / partLength) + 1;
  const addressOf = (at) => `${parts[partOf(at) - 1].href}?word=${at + 1}`;

  function bring(span) {
    if (!span) return;
    const isNear = Math.abs(span.getBoundingClientRect().top) < 2 * innerHeight;
    span.scrollIntoView({ block: "nearest", behavior: isNear && !noken.calm.matches ? "smooth" : "instant" });
  }

  // The lines break anew once the fonts have come.
  document.fonts.addEventListener("loadingdone", () => bring(passage?.querySelector(".lit, .now")));

  return { passage, spans, start, length, surprises, uses, word, wordOf, wordIn, mark, drawnBy, partOf, addressOf, bring };
})();
