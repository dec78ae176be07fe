#import "parts.typ": *
#import "passage.typ": passages
#show: sheet

#let (picture-width, picture-height) = data.picture.map(side => side * 1mm)
#let art = picture("picture.svg", picture-width, picture-height)
#let gap = 4.4 * unit
#let small = calc.max(1.02 * unit, 6.5pt)
#let note = text(faint, {
  par(data.story + " " + data.guide)
  par(text(0.9em, style: "italic", data.colophon))
})
#let text-in(width, height) = if data.texts != () { passages(data.texts, width, height, one => one) }

#let below() = {
  let height = room.height - picture-height - gap
  let side = 0.33 * room.width
  align(center, art)
  v(gap)
  if data.texts == () {
    fitted(room.width, height, 1.15 * small, grid(
      columns: (side, 1fr),
      column-gutter: gap,
      { masthead(4em); v(1.8em); note }, key(2),
    ))
  } else {
    grid(
      columns: (side, 1fr),
      column-gutter: gap,
      fitted(side, height, small, { masthead(4em); v(1.8em); v(1fr); key(1); v(1.4em); note }),
      text-in(room.width - side - gap, height),
    )
  }
}

#let beside() = context {
  let width = calc.min(room.width - picture-width - gap, 0.5 * room.width)
  let spare = room.height - picture-height - 0.6 * gap
  let has-caption = spare > 6 * small // the note stands under the picture, if there is room
  let head = masthead(4em)
  let foot = {
    key(if width > 28 * small { 2 } else { 1 })
    if not has-caption { v(1.4em); note }
  }
  let size = largest(small / 4, small, size => height-of(text(size, head + foot), width) < 0.55 * room.height)
  let (head, foot) = (text(size, head), text(size, foot))
  let height = room.height - height-of(head + foot, width) - 1.4 * gap
  grid(
    columns: (1fr, width),
    column-gutter: gap,
    rows: room.height,
    {
      align(center, art)
      if has-caption { v(1fr); block(width: calc.min(picture-width, 52 * size), text(size, note)) }
    },
    { head; v(0.8 * gap); text-in(width, height); v(1fr); foot },
  )
}

#let pair() = context {
  let foot = grid(
    columns: (1fr, 1fr),
    column-gutter: gap,
    { masthead(3.6em); v(1em); note }, align(bottom, key(if room.width > 80 * small { 3 } else { 2 }, examples: 1)),
  )
  let size = largest(small / 4, small, size => height-of(text(size, foot), room.width) < 0.2 * room.height)
  let foot = text(size, foot)
  let width = (room.width - gap) / 2
  let height = room.height - picture-height - height-of(foot, room.width) - 1.3 * gap - 2 * small
  let halves = grid.with(columns: (1fr, 1fr), column-gutter: gap)
  align(center, art)
  v(0.6 * gap)
  halves(..data.texts.map(wording => fitted(width, 2 * small, 1.1 * small, smallcaps(wording.heading))))
  passages(data.texts, width, height, halves)
  v(1fr)
  foot
}

#block(height: room.height, breakable: false, (below: below, beside: beside, pair: pair).at(data.layout)())
