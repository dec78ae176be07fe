// Two frames: without the picture, and with it.
#import "parts.typ": *
#show: sheet
#set page(margin: 0mm)

#let within(name, body) = {
  let box = data.boxes.at(name)
  place(dx: box.left * 1mm, dy: box.top * 1mm, body(box.width * 1mm, box.height * 1mm))
}
#let title = within("title", (width, height) => fitted(width, height, 1.7 * unit, masthead(2.5em)))

#title
#pagebreak()
#title
#within("picture", picture.with("picture.svg"))
