#import "/style.typ": *

#show: sheet.with(title: "Writing sheet", header: [Writing sheet])

#for round in range(1, data.rounds + 1) {
  pagebreak(weak: true)
  heading[Round #round of #data.rounds]
  [Copy each printed line in the space below it, in your usual handwriting and at your usual speed.]
  for words in data.lines {
    block(breakable: false, above: 7pt, below: 0pt, {
      text(size: 11pt, fill: muted, isolated(words))
      v(13mm)
      line(length: 100%, stroke: 0.4pt + rule)
    })
  }
}
