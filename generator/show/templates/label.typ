#import "parts.typ": *
#show: sheet

#let thumbnail(side) = {
  let (width, height) = data.picture.map(length => side * length / calc.max(..data.picture))
  picture("picture.svg", width, height)
}
#let words = {
  if data.description != "" { par(text(style: "italic", data.description)) }
  par(data.story)
  par(data.guide)
}
#let foot(columns) = {
  v(1.1em)
  v(1fr)
  line(length: 100%, stroke: 0.03em + faint)
  v(0.8em)
  text(0.76em, key(columns, examples: 0))
  v(0.9em)
  block(text(0.68em, faint, style: "italic", data.colophon))
}
#let beside-thumbnail(side, body) = grid(
  columns: (1fr, auto),
  column-gutter: 1.6em,
  body, thumbnail(side),
)

#fitted(room.width, room.height, 4.15 * unit, if room.width < room.height {
  beside-thumbnail(0.27 * room.width, masthead(2em))
  v(1.2em)
  words
  foot(2)
} else {
  beside-thumbnail(0.24 * room.width, { masthead(2em); v(1em); words })
  foot(if data.key.any(entry => entry.name.clusters().len() > 30) { 2 } else { 3 })
})
