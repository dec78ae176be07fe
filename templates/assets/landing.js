// Marks a hit of the search on its own page, and brings it into view. It needs nothing of a page
// but its text: the address has the hit as `q`, between the words `before` and `after`.
(() => {
  const { make, asked, matching: { fold } } = noken;
  if (!asked("q") || asked("before") === null) return;
  const UNSEEN = "svg, script, nav, .viewer, .lights, .drawing";
  const bare = (text) => fold(text).replace(/[ ']/g, "");
  const [before, hit, after] = ["before", "q", "after"].map((key) => bare(asked(key) ?? ""));
  const main = document.querySelector("main");

  function textsIn(element) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    // Blanks between list items or table cells are no text.
    return nodes.filter(({ data, parentElement }) => !parentElement.closest(UNSEEN) && (data.trim() || parentElement.closest("p, bdi")));
  }

  // A nested list may be a tree, whose lines run from its root to a leaf, without the small print.
  function linesOf(scope) {
    const words = textsIn(scope).filter((node) => !node.parentElement.closest("small"));
    const own = Map.groupBy(words, (node) => node.parentElement.closest("li"));
    const lineTo = (item) => (item ? [...lineTo(item.parentElement.closest("li")), ...(own.get(item) ?? [])] : []);
    return [...scope.querySelectorAll("li li:not(:has(li))")].map(lineTo);
  }

  // The runs of text nodes in which to look, the likeliest first. A line that is all of a block is
  // meant rather than the same words within a longer one.
  function* runs() {
    const scope = document.getElementById(decodeURIComponent(location.hash.slice(1))) ?? main;
    const isWhole = (block) => bare(block.textContent) === before + hit + after;
    yield* [...scope.querySelectorAll("bdi, p, dd, h1, h2, h3")].filter(isWhole).map(textsIn);
    yield* linesOf(scope);
    yield* [scope, main].map(textsIn);
  }

  // Wraps the hit's part of each node in a mark, if the run holds the hit in its context.
  function mark(nodes, [lead, tail]) {
    const at = bare(nodes.map((node) => node.data).join("")).indexOf(lead + hit + tail);
    if (at < 0) return [];
    const [start, end] = [at + lead.length, at + lead.length + hit.length];
    const marks = [];
    let count = 0; // of the characters so far that are neither spaces nor quotes
    for (const node of nodes) {
      const inside = [];
      fold(node.data).split("").forEach((character, index) => {
        const counts = !" '".includes(character);
        if (count < end && (counts ? count >= start : count > start)) inside.push(index);
        if (counts) count += 1;
      });
      if (!inside.length) continue;
      const range = new Range();
      range.setStart(node, inside[0]);
      range.setEnd(node, inside.at(-1) + 1);
      marks.push(Object.assign(make("mark"), { className: "found" }));
      range.surroundContents(marks.at(-1));
    }
    return marks;
  }

  // Without its context, if the page has changed since the link was made.
  function find() {
    for (const nodes of runs()) {
      const marks = mark(nodes, [before, after]);
      if (marks.length) return marks;
    }
    return mark(textsIn(main), ["", ""]);
  }

  // The rarest branches of a large tree, for example, are only in its files.
  function apologise() {
    const found = Object.assign(make("mark", asked("q")), { className: "found" });
    const notice = make("p", "“", found, "” is not shown on this page. It may be in one of the downloads.");
    main.querySelector("h1").after(Object.assign(notice, { className: "notice" }));
    return found;
  }

  addEventListener("load", async () => {
    const marks = find();
    for (const branch of main.querySelectorAll("details:has(.found)")) branch.open = true;
    await document.fonts.ready;
    const first = marks[0] ?? apologise();
    const word = first.closest(".passage [data-cell]");
    if (word) word.click(); // the viewer then shows it in the picture too, and brings it into view
    else first.scrollIntoView({ block: "center", inline: "center" });
  });
})();
