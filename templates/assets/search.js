// Searches the whole site. The index is a script, which file:// allows, and loads at the first key.
(() => {
  const MOST = 100;
  const source = document.currentScript.dataset.index;
  const [input, tally, list] = ["query", "tally", "results"].map((id) => document.getElementById(id));
  const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  let parts;
  let loading = false;

  function load() {
    loading = true;
    tally.textContent = "Loading the index…";
    const script = Object.assign(document.createElement("script"), { src: source });
    script.onerror = () => {
      loading = false;
      tally.textContent = "The index did not load.";
    };
    script.onload = () => {
      parts = window.nokenIndex.map(([address, title, place, lines]) => (
        { address, title, place, lines, folded: lines.map(fold) }
      ));
      search();
    };
    document.head.append(script);
  }

  function result(part, index, word) {
    const line = part.lines[index];
    // Folding can change a line's length. Then its offsets would not fit, and nothing is marked.
    const exact = line.length === part.folded[index].length;
    const at = exact ? part.folded[index].indexOf(word) : 0;
    const end = exact ? at + word.length : 0;
    const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
    const text = make("bdi", (at > 70 ? "…" : "") + line.slice(Math.max(0, at - 70), at));
    text.append(make("mark", line.slice(at, end)), line.slice(end, end + 130), line.length > end + 130 ? "…" : "");
    const link = make("a", "");
    const [page, fragment] = part.address.split("#");
    link.href = fragment && exact ? `${page}?q=${encodeURIComponent(line.slice(at, end))}#${fragment}` : part.address;
    link.append(text, make("small", [part.title, part.place].filter(Boolean).join(" · ")));
    const item = make("li", "");
    item.append(link);
    return item;
  }

  function search() {
    const words = fold(input.value).split(/\s+/).filter(Boolean);
    if (!parts) return words.length && !loading && load();
    const phrase = words.join(" ");
    const [whole, scattered] = [[], []];
    for (const part of words.length ? parts : []) {
      part.folded.forEach((line, index) => {
        if (line.includes(phrase)) whole.push([part, index, phrase]);
        else if (words.every((word) => line.includes(word))) scattered.push([part, index, words[0]]);
      });
    }
    const found = whole.concat(scattered);
    list.replaceChildren(...found.slice(0, MOST).map((hit) => result(...hit)));
    const more = found.length > MOST ? `; these are the first ${MOST}` : "";
    tally.textContent = words.length ? `${found.length.toLocaleString("en")} found${more}.` : "";
  }

  input.addEventListener("input", search);
  input.form.addEventListener("submit", (event) => event.preventDefault());
  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  search();
})();
