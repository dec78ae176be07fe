// What the sheets share. Every word comes from data.json as a string, which Typst sets as it is.
#let data = json("data.json")
#let (width, height, margin) = (data.page.width, data.page.height, data.page.margin).map(x => x * 1mm)
#let room = (width: width - 2 * margin, height: height - 2 * margin)
#let unit = calc.sqrt(room.width.mm() * room.height.mm()) * 0.01mm // type grows with the sheet
#let ink = rgb(data.at("ink", default: "#000000"))
#let faint = rgb(data.at("faint", default: "#000000"))

#let sheet(body) = {
  set document(title: data.title, author: data.author, date: none)
  set page(width: width, height: height, margin: margin, fill: rgb(data.ground))
  set text(font: "Libertinus Serif", fill: ink, hyphenate: false)
  set text(top-edge: 0.72em, bottom-edge: -0.2em, costs: (widow: 0%, orphan: 0%, hyphenation: 400%))
  set par(leading: 0.38em, spacing: 0.95em)
  set block(spacing: 0pt)
  body
}

// The greatest of `low`, `low + 1`, … `high` that fits, or else `low`.
#let greatest(low, high, fits) = {
  while low < high {
    let middle = calc.ceil((low + high) / 2)
    if fits(middle) { low = middle } else { high = middle - 1 }
  }
  low
}

// The largest type size between two that fits, to a few per cent.
#let largest(least, most, fits) = {
  let size(step) = least * calc.pow(calc.max(most / least, 1), step / 63)
  size(greatest(0, 63, step => fits(size(step))))
}

#let height-of(body, width) = measure(block(width: width, body)).height

// In type of `size`, or as much smaller as the box needs.
#let fitted(width, height, size, body) = context {
  let size = largest(size / 4, size, size => height-of(text(size, body), width) <= height)
  block(width: width, height: height, text(size, body))
}

// A picture's file reaches 4% beyond each edge, for the washes and lines that stray there.
#let picture(file, width, height) = block(width: width, height: height, place(
  top + left,
  dx: -0.04 * width,
  dy: -0.04 * height,
  image(file, width: 1.08 * width, height: 1.08 * height),
))

// The title shrinks to take two lines, but by no more than half. It is roman, since most scripts
// have no italic.
#let masthead(title-size) = {
  let title(size) = text(size, tracking: -0.012em, par(leading: 0.14em, data.title))
  layout(within => {
    let most = title-size.to-absolute()
    title(largest(most / 2, most, size => height-of(title(size), within.width) < 2.5 * size))
  })
  let credit = (data.author, data.date).filter(part => part != "")
  if credit != () {
    v(0.22 * title-size)
    block(text(calc.max(0.42 * title-size, 1.15em), {
      text(style: "italic", data.author)
      if credit.len() == 2 { text(spacing: 240%, " ") }
      box(text(faint, data.date))
    }))
  }
}

#let key-entry(entry, examples) = grid(
  columns: (1.45em, 1fr),
  pad(top: 0.05em, circle(radius: 0.43em, fill: rgb(entry.colour))),
  par(leading: 0.25em, {
    entry.name
    let shown = entry.examples.slice(0, calc.min(entry.examples.len(), examples))
    if entry.name == "" { entry.examples.at(0, default: "") } else if shown != () {
      h(0.6em)
      text(faint, style: "italic", shown.join(", "))
    }
  }),
)

// Read down each column. Examples are left out before an entry would take a second line.
#let key(columns, examples: 3) = layout(within => {
  let entries = data.key.filter(entry => entry.name != "" or entry.examples != ())
  let width = (within.width - (columns - 1) * 1.2em.to-absolute()) / columns
  let one-line = height-of(key-entry((colour: "#000000", name: "x", examples: ()), 0), width)
  let cells = entries.map(entry => key-entry(entry, greatest(0, examples, count => (
    height-of(key-entry(entry, count), width) < 1.5 * one-line
  ))))
  let rows = calc.max(1, calc.ceil(cells.len() / columns))
  grid(
    columns: (1fr,) * columns,
    column-gutter: 1.2em,
    ..cells.chunks(rows).map(column => stack(spacing: 0.48em, ..column)),
  )
})

#let tinted(span) = if span.ink == none { text(faint, span.text) } else {
  text(rgb(span.ink), weight: if span.heavy { "semibold" } else { "regular" }, span.text)
}

#let in-language(wording, body) = text(
  lang: wording.language,
  dir: if wording.leftward { rtl } else { ltr },
  body,
)
