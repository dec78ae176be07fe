// A veil of the paper's colour over the picture, with openings for the shapes that are to be seen.
noken.veil = (() => {
  const { all, width, height } = noken.shapes;
  const { ground } = document.querySelector(".viewer").dataset;
  const canvas = document.querySelector(".veil");
  const pen = canvas.getContext("2d");
  const PIXELS = 1600; // along its longer side
  const RIM = 24; // so that a shape's own outline is seen with it
  const FEATHER = Array.from({ length: 12 }, (_, step) => 36 * (step + 1));
  const scale = PIXELS / Math.max(width, height);
  let open;

  function cover() {
    Object.assign(canvas, { width: width * scale, height: height * scale }); // which resets the pen
    pen.scale(canvas.width / width, canvas.height / height);
    pen.fillStyle = ground;
    pen.fillRect(0, 0, width, height);
    Object.assign(pen, { globalCompositeOperation: "destination-out", lineJoin: "round" });
    open = new Set();
  }

  function uncover({ path, soft }) {
    pen.globalAlpha = 1;
    pen.fill(path, "evenodd");
    pen.globalAlpha = soft ? 0.2 : 1;
    for (const rim of soft ? FEATHER : [RIM]) {
      pen.lineWidth = rim;
      pen.stroke(path);
    }
  }

  function show(cells) {
    const wanted = new Set(cells);
    if (!open || [...open].some((cell) => !wanted.has(cell))) cover();
    for (const cell of wanted) if (!open.has(cell)) uncover(all[cell]);
    open = wanted;
    canvas.classList.add("drawn");
  }

  return { show, lift: () => canvas.classList.remove("drawn") };
})();
