// Opens a contact sheet's pictures at full size, one after another. Each is a plain link without this.
(() => {
  const { make } = noken;
  const links = [...document.querySelectorAll("a[data-enlarge]")];
  const dialog = document.querySelector("dialog.enlarged");
  const [image, caption] = ["img", "p"].map((tag) => dialog.querySelector(tag));
  const fileOf = (link) => decodeURIComponent(link.pathname.split("/").at(-1));
  let shown;

  function show(index) {
    shown = (index + links.length) % links.length;
    const { href, dataset, firstElementChild } = links[shown];
    Object.assign(image, { src: href, alt: firstElementChild.alt });
    caption.replaceChildren(make("code", dataset.enlarge));
    noken.remember({ show: fileOf(links[shown]) });
  }

  links.forEach((link, index) => link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(index);
    dialog.showModal();
  }));
  dialog.addEventListener("click", ({ target }) => {
    const step = target.closest("[data-step]")?.dataset.step;
    if (step) show(shown + Number(step));
    else if (target === dialog || target.closest("[data-close]")) dialog.close();
  });
  dialog.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") show(shown + (key === "ArrowLeft" ? -1 : 1));
  });
  dialog.addEventListener("close", () => {
    noken.remember({});
    links[shown].focus();
  });
  links.find((link) => fileOf(link) === noken.asked("show"))?.click();
})();
