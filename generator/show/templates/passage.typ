// A text in the largest type that lets it fit a box. If the least does not, its opening is set.
#import "parts.typ": *

#let gutter = 1.8 // em, between columns
#let longest-measure = 39 // em, of prose
#let leading = 0.5em

#let verse-line(line) = par(hanging-indent: 1.5em, line.spans.map(tinted).join())

#let verse-column(lines) = for (index, line) in lines.enumerate() {
  block(above: if index > 0 and line.opens { 1.5em } else { leading }, verse-line(line))
}

// Columns of about equal length, which break between stanzas where one is near.
#let divided(lines, count) = {
  let openings = range(1, lines.len()).filter(index => lines.at(index).opens)
  let breaks = range(1, count).map(column => {
    let even = calc.ceil(lines.len() * column / count)
    let near = openings.filter(index => calc.abs(index - even) <= 3)
    near.sorted(key: index => calc.abs(index - even - 0.1)).at(0, default: even)
  })
  (0, ..breaks.sorted(), lines.len()).windows(2).map(((start, stop)) => lines.slice(start, stop))
}

// Each of these gives the text as set at a size, or none if it does not fit.
#let verse(lines, size, width, height, may-wrap) = {
  let widest = measure(text(size, verse-column(lines))).width
  let most = calc.floor((width + gutter * size) / (widest + gutter * size))
  for count in range(1, calc.min(if may-wrap { calc.max(most, 1) } else { most }, 6) + 1) {
    let column = calc.min(widest + 1pt, width)
    let body = text(size, grid(
      columns: (column,) * count,
      column-gutter: calc.min(3.5 * size, (width - count * column) / calc.max(count - 1, 1)),
      ..divided(lines, count).map(verse-column),
    ))
    if height-of(body, width) <= height { return body }
  }
}

#let prose(lines, size, width, height, may-wrap) = {
  let count = calc.ceil(width / ((longest-measure + gutter) * size))
  let column = (width - (count - 1) * gutter * size) / count
  let body = text(size, {
    set par(first-line-indent: 1.3em, spacing: leading, justify: column > 22 * size)
    lines.map(line => par(line.spans.map(tinted).join())).join()
  })
  let pitch = measure(text(size)[x\ x]).height - measure(text(size)[x]).height
  let rows = calc.ceil(calc.ceil(height-of(body, column) / pitch) / count)
  let depth = rows * pitch - 0.25 * size
  if depth <= height { block(height: depth, columns(count, gutter: gutter * size, body)) }
}

// The lines up to the end of so many spans. Verse is cut only between lines.
#let opening(wording, count) = {
  let kept = ()
  for line in wording.lines {
    if count <= 0 { break }
    let length = if wording.verse { line.spans.len() } else { calc.min(count, line.spans.len()) }
    kept.push((..line, spans: line.spans.slice(0, length)))
    count -= length
  }
  kept.last().spans.push((text: "\u{a0}…", ink: none))
  kept
}

#let arrange(wording, size, width, height, may-wrap, lines: none) = {
  let method = if wording.verse { verse } else { prose }
  method(if lines == none { wording.lines } else { lines }, size, width, height, may-wrap)
}

// Within a text's own settings, which measuring must see too.
#let styled(wording, body) = {
  set par(leading: leading)
  set text(number-type: "old-style", hyphenate: wording.hyphenate and not wording.verse)
  in-language(wording, context body())
}

// One size for all the texts. Lines of verse wrap only if they would otherwise be small.
#let size-for(wordings, width, height) = {
  let least = calc.max(0.5 * unit, 7pt)
  let fit(size, may-wrap) = wordings.all(wording => (
    not wording.cut and arrange(wording, size, width, height, may-wrap) != none
  ))
  calc.max(
    largest(least, calc.max(least, 3.1 * unit), size => fit(size, false)),
    largest(least, calc.max(least, 0.95 * unit), size => fit(size, true)),
  )
}

#let passage(wording, size, width, height) = {
  let whole = if not wording.cut { arrange(wording, size, width, height, true) }
  if whole != none { return whole }
  let size = 1.15 * size
  let part(count) = arrange(wording, size, width, height - 2.4 * size, true, lines: opening(wording, count))
  let count = greatest(1, wording.lines.map(line => line.spans.len()).sum(), count => part(count) != none)
  part(count)
  v(1.2 * size)
  block(text(size, faint, style: "italic", lang: "en", dir: ltr)[This is the opening. The picture is of the whole text.])
}

#let passages(wordings, width, height, lay-out) = styled(wordings.first(), () => {
  let size = size-for(wordings, width, height)
  lay-out(..wordings.map(wording => block(
    width: width,
    height: height,
    styled(wording, () => passage(wording, size, width, height)),
  )))
})
