// A page for each state of one card: read so far, and with or without a guess at the next word.
#import "parts.typ": *
#show: sheet
#set par(linebreaks: "simple", leading: 0.5em, spacing: 0.5em) // so that no line is broken anew

#let lines-of(state) = for line in data.lines {
  let is-next(span) = span.reading == state.reading and span.text.trim() != ""
  let spans = line.spans.filter(span => span.reading <= state.reading)
  let next = if state.guess != none { spans.position(is-next) }
  let spans = spans.slice(0, next).map(tinted)
  if next != none { spans.push(strike(stroke: 0.05em, text(faint, style: "italic", state.guess))) }
  if spans != () { par(spans.join()) }
}

#in-language(data.wording, context {
  let depth = height - 0.2 * data.size * 1mm
  let whole = lines-of(data.states.last())
  let size = largest(data.size * 0.5mm, data.size * 1mm, size => height-of(text(size, whole), width) <= depth)
  for state in data.states {
    pagebreak(weak: true)
    block(width: 100%, height: height, breakable: false, inset: (top: 0.15 * size), text(size, lines-of(state)))
  }
})
