#import "parts.typ": *
#import "passage.typ": passages
#show: sheet

#let (picture-width, picture-height) = data.picture.map(side => side * 1mm)
#let art = picture("picture.svg", picture-width, picture-height)
#let gap = 4.4 * unit
#let usual = 1.02 * unit
#let small = calc.max(usual, 6.5pt)
#let note = text(faint, {
  par(data.story + " " + data.guide)
  par(text(0.9em, style: "italic", data.colophon))
})
#let text-in(width, height) = if data.texts != () { passages(data.texts, width, height, one => one) }

#let title = masthead(4em * (usual / small))
#let margin-notes = { title; v(1.8em); v(1fr); key(1); v(1.4em); note }

// The words keep to the picture's edges, unless it is much narrower than the sheet.
#let below() = {
  let width = if picture-width > 0.85 * room.width { picture-width } else { room.width }
  let band = if data.brief { data.frame.at(1) * 1mm } else { picture-height } // a long text needs the room
  let height = room.height - band - gap
  let side = 0.33 * width
  let rest = width - side - gap
  let halves = if data.texts == () {
    let notes = { title; v(1.8em); v(1fr); note }
    (fitted(side, height, 1.1 * small, notes), fitted(rest, height, 1.5 * small, { v(1fr); key(1) }))
  } else {
    (fitted(side, height, small, margin-notes), text-in(rest, height))
  }
  block(width: 100%, height: band, align(center + horizon, art))
  v(gap)
  pad(x: (room.width - width) / 2, grid(columns: (side, rest), column-gutter: gap, ..halves))
}

#let beside() = context {
  let width = calc.min(room.width - picture-width - gap, 0.5 * room.width)
  let spare = room.height - picture-height - 0.6 * gap
  let has-caption = spare > 6 * small // the note stands under the picture, if there is room
  let head = title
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

// Two pictures, each over its own text.
#let versions(width, height) = {
  let gutter = 0.1 * picture-height
  let halves = grid.with(columns: (1fr, 1fr), column-gutter: gutter)
  let (half, heading) = ((width - gutter) / 2, 2.6 * small)
  let headings = data.texts.map(wording => fitted(half, heading, 1.2 * small, smallcaps(wording.heading)))
  align(center, art)
  v(0.7 * gap)
  halves(..headings)
  passages(data.texts, half, height - picture-height - 0.7 * gap - heading, halves)
}

#let pair() = if room.width > room.height {
  let side = 0.23 * room.width - gap
  grid(
    columns: (side, 1fr),
    column-gutter: gap,
    fitted(side, room.height, small, margin-notes),
    versions(0.77 * room.width, room.height),
  )
} else {
  let (head, foot) = (0.08 * room.height, 0.1 * room.height)
  fitted(room.width, head, small, title)
  v(0.5 * gap)
  block(height: room.height - head - foot - gap, versions(room.width, room.height - head - foot - gap))
  v(0.5 * gap)
  fitted(room.width, foot, small, {
    v(1fr)
    grid(columns: (1fr, 1fr), column-gutter: 0.1 * picture-height, note, key(2))
  })
}

#block(height: room.height, breakable: false, (below: below, beside: beside, pair: pair).at(data.layout)())
