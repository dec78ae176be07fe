// The shapes of a picture: where they are, and which one is meant. Units are those of the overlay.
noken.shapes = (() => {
  const { outlines, rings = {}, depths = {} } = nokenCells;
  const { width, height } = document.querySelector(".lens svg").viewBox.baseVal;
  const pen = document.createElement("canvas").getContext("2d");
  const layered = Object.keys(depths).length > 0;
  pen.lineJoin = "round";

  const all = outlines.map((outline, cell) => {
    const own = [outline, ...(rings[cell] ?? [])];
    const [xs, ys] = [0, 1].map((axis) => own.flat().filter((_, index) => index % 2 === axis));
    const [left, right, top, bottom] = [xs, ys].flatMap((values) => [Math.min(...values), Math.max(...values)]);
    const data = own.map((ring) => `M${ring.join(" ")}Z`).join("");
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    // What has no patch of its own, such as a hill of an island, lies on top and has no sharp edge.
    const [depth, soft] = [depths[cell] ?? outlines.length, layered && !(cell in depths)];
    return { cell, data, path: new Path2D(data), left, right, top, bottom, x, y, depth, soft };
  });

  // The topmost at a point; or else the closest within reach, since some are smaller than a finger;
  // or else a soft one, whose paint spreads beyond its outline.
  function at(x, y, reach) {
    const distance = (shape) => Math.hypot(shape.x - x, shape.y - y);
    const near = all.filter(({ left, right, top, bottom }) => (
      x > left - reach && x < right + reach && y > top - reach && y < bottom + reach
    ));
    const under = near.filter((shape) => pen.isPointInPath(shape.path, x, y, "evenodd"));
    if (under.length) return under.sort((a, b) => b.depth - a.depth || distance(a) - distance(b))[0].cell;
    near.sort((a, b) => distance(a) - distance(b));
    for (const part of [0.1, 0.3, 0.6, 1]) {
      pen.lineWidth = 2 * part * reach;
      const touched = near.find((shape) => pen.isPointInStroke(shape.path, x, y));
      if (touched) return touched.cell;
    }
    const spread = (shape) => distance(shape) / (shape.right - shape.left);
    return all.filter((shape) => shape.soft && spread(shape) < 1).sort((a, b) => spread(a) - spread(b))[0]?.cell;
  }

  // The next one in a direction, or the same if there is none.
  function beside(cell, [dx, dy]) {
    const from = all[cell] ?? { x: width / 2 - dx * width, y: height / 2 - dy * height };
    const costs = all.map(({ x, y }) => {
      const ahead = (x - from.x) * dx + (y - from.y) * dy;
      return ahead > 0 ? ahead + 2 * Math.abs((x - from.x) * dy - (y - from.y) * dx) : Infinity;
    });
    return costs.reduce((best, cost, other) => (cost < (costs[best] ?? Infinity) ? other : best), cell);
  }

  return { all, width, height, at, beside };
})();
