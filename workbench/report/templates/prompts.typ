#import "/style.typ": *

#show: sheet.with(title: "Writing sheet", header: [Writing sheet])

// The print keeps to its own column, so that one crop takes it out of the scan.
#for round in range(1, data.rounds + 1) {
  pagebreak(weak: true)
  heading[Round #round of #data.rounds]
  [Copy each printed line beside it, in your usual handwriting and at your usual speed.]
  grid(
    columns: (45mm, 1fr),
    rows: 17mm,
    column-gutter: 5mm,
    align: bottom,
    ..data.lines.map(words => (isolated(words), line(length: 100%, stroke: 0.4pt + rule))).flatten(),
  )
}
