#import "parts.typ": *
#show: sheet

#let small = calc.max(0.85 * unit, 6.5pt)
#let gap = 2.2 * unit
#let first = data.plates.first().number
#let code(words) = text(font: "DejaVu Sans Mono", 0.82em, ink, ligatures: false, words)
#let head-height = 8 * small
#let caption-height = 3.6 * small

#fitted(room.width, head-height, 1.15 * small, grid(
  columns: (1fr, 1.3fr),
  column-gutter: gap,
  masthead(3em),
  text(faint)[
    Each number is a seed. To print number #first: #code(data.command) \
    To keep it, add #code("variation = " + str(first)) to the exhibit.
  ],
))

// The number of columns that leaves the pictures largest.
#let aspect = data.picture.at(0) / data.picture.at(1)
#let count = data.plates.len()
#let plate-width(columns) = {
  let rows = calc.ceil(count / columns)
  let height = (room.height - head-height - (rows - 1) * gap) / rows - caption-height
  calc.min((room.width - (columns - 1) * gap) / columns, height * aspect)
}
#let across = range(1, count + 1).sorted(key: plate-width).last()
#let side = plate-width(across)

#let plate(each) = {
  picture(str(each.number) + ".svg", side, side / aspect)
  v(0.9 * small)
  fitted(side, caption-height - 0.9 * small, small, grid(
    columns: (auto, 1fr),
    column-gutter: 0.9em,
    align: horizon,
    text(2.4em, bottom-edge: "baseline", top-edge: "cap-height", str(each.number)),
    text(0.9em, faint, par(leading: 0.2em, each.controls.chunks(2).map(two => two.join(", ")).join("\n"))),
  ))
}

#block(height: room.height - head-height, breakable: false, grid(
  columns: (side,) * across,
  column-gutter: if across > 1 { (room.width - across * side) / (across - 1) } else { 0pt },
  row-gutter: gap,
  ..data.plates.map(plate),
))
