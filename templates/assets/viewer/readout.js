// What is said under the picture: of a word, a territory, an entry of the key, or else the caption.
noken.readout = (() => {
  const { make, text } = noken;
  const { lands, samples } = nokenCells;
  const readout = document.querySelector(".readout");
  const caption = readout.textContent;

  const visible = (token) => token.replaceAll(" ", "·").replaceAll("\n", "↵").replaceAll("\t", "⇥") || "∅";
  const quoting = (tag, ...children) => Object.assign(make(tag, ...children), { dir: "auto", lang: text.passage.lang || document.documentElement.lang });
  const isPiece = (token) => token.includes("\ufffd"); // only some of a character's bytes
  const guess = (token) => (isPiece(token) ? "another character" : quoting("code", visible(token)));
  const legible = (token) => (/[\p{L}\p{N}]/u.test(token) ? token.trim() : `“${visible(token)}”`); // when struck out
  const number = (value) => Number(value.toPrecision(2)).toLocaleString("en");
  const odds = (chance) => (chance >= 0.001 ? `${number(100 * chance)}%` : `1 in ${number(1 / chance)}`);

  function ofWord({ cell, at, span, quote: [before, word, after], expected, chance }) {
    const uses = samples?.uses[cell];
    const elsewhere = () => Object.assign(make("a", `Read it in part ${text.partOf(at)}`), { href: text.addressOf(at) });
    return [
      quoting("code", visible(word)),
      ...(typeof expected === "string" ? [", where the model expected ", guess(expected)] : [", as the model expected"]),
      `. Probability ${odds(chance)}. `,
      uses > 1 ? `One of ${uses.toLocaleString("en")} in this shape. ` : "",
      span ? "" : elsewhere(),
      quoting("q", before, make("b", word), after),
    ];
  }

  function ofLand({ shared, rest, share }) {
    return [make("bdi", "“", make("b", shared), `${rest}”`), ` covers ${share} of the map.`];
  }

  function ofPrivate(cell) {
    const entries = [...document.querySelectorAll("[data-light]")];
    const entry = entries.find(({ dataset }) => dataset.cells.split(" ").includes(`${cell}`));
    return [...(entry ? [make("b", entry.textContent), ". "] : []), "The words of this text are not published."];
  }

  const say = (children) => readout.replaceChildren(...children);
  return {
    caption: () => say([caption]),
    light: (entry) => say([make("b", make("bdi", entry.textContent)), " · ", entry.dataset.note]),
    choice(choice) {
      if (choice.quote) say(ofWord(choice));
      else say(lands ? ofLand(lands[choice.cell]) : ofPrivate(choice.cell));
    },
    // The line as it is being read, in which the expected word gives way to the real one.
    reading({ quote: [before, word], expected }) {
      const struck = expected === undefined || isPiece(expected) ? [] : [make("del", legible(expected)), " "];
      const space = word.match(/^\s*/)[0];
      const line = quoting("span", before + space, ...struck, make("ins", word.trim() || visible(word)));
      say([Object.assign(line, { className: "line" })]);
    },
    hush: (hushed) => (readout.ariaLive = hushed ? "off" : "polite"),
  };
})();
