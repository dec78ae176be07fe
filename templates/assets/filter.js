// Filters the definitions of an evidence page as the reader types.
for (const form of document.querySelectorAll("[data-filter]")) {
  const input = form.querySelector("input");
  const lines = [...document.querySelectorAll(".tally li")].map((line) => ({
    line,
    count: "again" in line.dataset ? 0 : Number(line.firstChild.textContent), // listed under two themes
    text: line.lastChild.textContent.toLowerCase(),
  }));
  const filter = () => {
    const wanted = input.value.trim().toLowerCase();
    let shown = 0;
    for (const { line, count, text } of lines) {
      line.hidden = !text.includes(wanted);
      if (!line.hidden) shown += count;
    }
    form.querySelector("output").value = wanted ? `${shown.toLocaleString("en")} found on this page` : "";
  };
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  // The site's search sends its query along.
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  if (input.value) filter();
}
