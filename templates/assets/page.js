// What the other scripts share. None is a module, because file:// forbids those.
window.noken = {
  make: (tag, ...children) => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  },

  // Data comes as a script, because file:// forbids fetching too.
  load: (src) => new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }),

  // What a visitor has chosen or typed lives in the address, so that it can be shared.
  asked: (key) => new URLSearchParams(location.search).get(key),
  remember(values) {
    const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
    const address = Object.assign(new URL(location), { search: query });
    if (address.href !== location.href) history.replaceState(null, "", address);
  },

  calm: matchMedia("(prefers-reduced-motion: reduce)"),
};

for (const tag of document.querySelectorAll("[data-language]")) {
  try {
    tag.textContent = new Intl.DisplayNames("en", { type: "language" }).of(tag.textContent);
  } catch {
    // A tag that the browser cannot name stays as it was written.
  }
}
