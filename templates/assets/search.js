// Searches the whole site. The index loads at the first key.
(() => {
  const { make, matching: { fold, patterns } } = noken;
  const MOST = 100;
  const [BEFORE, AFTER, CONTEXT] = [70, 130, 80]; // characters: shown around a hit, and sent with it
  const source = document.currentScript.dataset.index;
  const [input, tally, list] = ["query", "tally", "results"].map((id) => document.getElementById(id));
  let loading;

  async function load() {
    tally.textContent = "Loading the index…";
    await noken.load(source);
    return nokenIndex.flatMap(([address, title, place, lines]) => (
      lines.map((text) => ({ address, title, place, text, folded: fold(text) }))
    ));
  }

  // The ways in which a line can match, the best first. Each is a list of patterns that all must.
  function ranks({ phrase, words }) {
    const opening = (source) => `(?<![\\p{L}\\p{N}])${source}`;
    const whole = (source) => `${opening(source)}(?![\\p{L}\\p{N}])`;
    const ways = [[whole(phrase)], words.map(whole), [opening(phrase)], [phrase], words];
    return ways.map((sources) => sources.map((source) => new RegExp(source, "u")));
  }

  function result({ address, title, place, text, folded }, way) {
    const spans = way.map((pattern) => pattern.exec(folded)).map((found) => [found.index, found.index + found[0].length]);
    const [start, end] = spans.sort((a, b) => a[0] - b[0])[0];
    const [from, to] = [Math.max(0, start - BEFORE), end + AFTER];
    const shown = make("bdi", from ? "…" : "");
    let reached = from;
    for (const [first, last] of spans) {
      if (first < reached || last > to) continue;
      shown.append(text.slice(reached, first), make("mark", text.slice(first, last)));
      reached = last;
    }
    shown.append(text.slice(reached, to), to < text.length ? "…" : "");

    // The words around the hit tell its page which of several is meant.
    const before = [...text.slice(0, start)].slice(-CONTEXT).join("");
    const after = [...text.slice(end)].slice(0, CONTEXT).join("");
    const link = make("a", shown, make("small", [title, place].filter(Boolean).join(" · ")));
    link.href = address;
    link.search = new URLSearchParams({ q: text.slice(start, end), before, after });
    return make("li", link);
  }

  function show(lines) {
    const wanted = patterns(input.value);
    const ways = ranks(wanted);
    const fits = (line, way) => way.every((pattern) => pattern.test(line.folded));
    const byRank = ways.map(() => []);
    for (const line of wanted.phrase ? lines : []) {
      if (fits(line, ways.at(-1))) byRank[ways.findIndex((way) => fits(line, way))].push(line);
    }
    const found = byRank.flatMap((own, rank) => own.map((line) => [line, ways[rank]]));
    list.replaceChildren(...found.slice(0, MOST).map((hit) => result(...hit)));
    const more = found.length > MOST ? `; these are the first ${MOST}` : "";
    tally.textContent = wanted.phrase ? `${found.length.toLocaleString("en")} found${more}.` : "";
  }

  function search() {
    if (!input.value && !loading) return;
    loading ??= load();
    loading.then(show, () => {
      loading = undefined;
      tally.textContent = "The index did not load.";
    });
  }

  input.addEventListener("input", () => {
    noken.remember({ q: input.value });
    search();
  });
  input.form.addEventListener("submit", (event) => event.preventDefault());
  input.value = noken.asked("q") ?? "";
  search();
})();
