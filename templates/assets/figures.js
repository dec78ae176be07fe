// Figures: a chart's marks lead to their evidence, and each figure is one Tab stop.
(() => {
  const REACH = 28; // pixels around a dot that count as pointing at it

  // Vega-Lite cannot link a mark here, so it labels each with its number in the page's list of links.
  function linkMarks(plot) {
    const links = [...plot.querySelectorAll(".readings a")];
    const drawing = () => [...plot.querySelectorAll("svg")].find((svg) => svg.checkVisibility());
    const shapes = () => [...drawing().querySelectorAll(".role-mark [aria-label]")];

    function distance(shape, { clientX, clientY }) {
      const box = shape.getBoundingClientRect();
      const across = Math.abs(box.x + box.width / 2 - clientX);
      const down = Math.abs(box.y + box.height / 2 - clientY);
      if (["rows", "ranks"].includes(plot.dataset.form)) return down;
      if (["columns", "histogram"].includes(plot.dataset.form)) return across;
      return Math.hypot(across, down);
    }

    function nearest(event) {
      const distances = shapes().map((shape) => distance(shape, event));
      const least = Math.min(...distances);
      const shape = shapes()[distances.lastIndexOf(least)]; // the last is drawn on top
      return least <= REACH ? Number(shape.getAttribute("aria-label")) : -1;
    }

    function show(index) {
      for (const old of plot.querySelectorAll(".pointed")) old.classList.remove("pointed");
      if (index < 0) return;
      const shape = drawing().querySelector(`.role-mark [aria-label="${index}"]`);
      const below = shape.getBoundingClientRect().bottom - plot.getBoundingClientRect().top;
      links[index].style.setProperty("--y", `${below + 14}px`);
      for (const part of [shape, links[index]]) part.classList.add("pointed");
    }

    plot.querySelector(".readings").open = true;
    plot.addEventListener("pointermove", (event) => show(nearest(event)));
    plot.addEventListener("pointerleave", () => show(-1));
    plot.addEventListener("focusin", (event) => {
      show(links.indexOf(event.target));
      event.target.scrollIntoView({ block: "nearest" });
    });
    plot.addEventListener("focusout", () => show(-1));
    plot.firstElementChild.addEventListener("click", (event) => {
      links[nearest(event)]?.dispatchEvent(new MouseEvent("click", event));
    });
  }

  // Tab stops at whichever part last had the focus, and the arrow keys move among the parts.
  function oneStop(figure) {
    const parts = [...figure.querySelectorAll("a[href], .readings a, summary, [tabindex]")];
    const rest = (chosen) => parts.forEach((part) => (part.tabIndex = part === chosen ? 0 : -1));
    rest(parts[0]);
    figure.addEventListener("focusin", (event) => parts.includes(event.target) && rest(event.target));
    figure.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey || scrollsOn(event)) return;
      const shown = parts.filter((part) => part.checkVisibility());
      const at = shown.indexOf(event.target);
      const [before, after] = [at - 1, at + 1];
      const moves = { ArrowLeft: before, ArrowUp: before, ArrowRight: after, ArrowDown: after };
      const next = shown[{ ...moves, Home: 0, End: shown.length - 1 }[event.key]];
      if (!next) return;
      event.preventDefault();
      next.focus();
    });
  }

  // Left and right scroll a wide tree or table for as long as it can go that way.
  function scrollsOn({ target, key }) {
    if (!target.matches(".scrolls")) return false;
    if (key === "ArrowLeft") return target.scrollLeft > 0;
    return key === "ArrowRight" && target.scrollLeft + target.clientWidth < target.scrollWidth - 1;
  }

  const overflow = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      target.classList.toggle("overflowing", target.scrollWidth > target.clientWidth);
    }
  });

  document.querySelectorAll(".plot").forEach(linkMarks);
  document.querySelectorAll(":not(.hung) > figure[id^='figure-']").forEach(oneStop);
  document.querySelectorAll(".scrolls").forEach((wide) => overflow.observe(wide));
})();
