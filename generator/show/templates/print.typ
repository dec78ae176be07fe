// The picture's own file already has the sheet's margins.
#import "parts.typ": *
#set document(date: none)
#set page(width: width, height: height, margin: 0mm, fill: rgb(data.ground))
#image("picture.svg", width: 100%, height: 100%, fit: "stretch")
