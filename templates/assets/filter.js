// Filters the definitions of an evidence page as the reader types.
(() => {
  const { fold, patterns } = noken.matching;
  const form = document.querySelector("[data-filter]");
  const input = form.querySelector("input");
  const lines = [...document.querySelectorAll(".tally li")].map((line) => ({
    line,
    count: "again" in line.dataset ? 0 : Number(line.firstChild.textContent), // listed under two themes
    text: fold(line.lastChild.textContent),
  }));

  function filter() {
    const { phrase } = patterns(input.value);
    const wanted = new RegExp(phrase, "u");
    let shown = 0;
    for (const { line, count, text } of lines) {
      line.hidden = !wanted.test(text);
      if (!line.hidden) shown += count;
    }
    form.querySelector("output").value = phrase ? `${shown.toLocaleString("en")} found on this page` : "";
  }

  form.hidden = false;
  form.addEventListener("input", () => {
    noken.remember({ q: input.value });
    filter();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  // The site's search sends its query along.
  input.value = noken.asked("q") ?? "";
  if (input.value) filter();
})();
