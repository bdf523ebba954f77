// An examiner's chart: rows of pictures, with a column for each side.
#import "/pieces.typ": *

#let chart-row(row) = block(
  breakable: row.cells.map(((_, pictures)) => pictures.len()).sum(default: 0) > 4 * row.across,
  width: 100%,
  above: 9pt,
  stroke: (top: 0.4pt + rule),
  inset: (top: 6pt),
)[
  #block(sticky: true, below: 7pt, grid(
    columns: (1fr, auto),
    column-gutter: 8pt,
    strong(lines(row.caption)), aside(row.times),
  ))
  #if "note" in row { block(sticky: true, below: 7pt, text(size: 8.5pt, row.note)) }
  #grid(
    columns: (1fr,) * row.across,
    column-gutter: 4mm,
    row-gutter: 9pt,
    ..row.cells.map(((side, pictures)) => {
      set par(leading: 4pt)
      block(sticky: true, below: 4pt, text(size: 7.5pt, fill: navy, brief(side, most: 60)))
      pictures.map(((svg, width)) => box(chart(svg, width: width * 1mm))).join(h(1.5mm, weak: true) + sym.zws)
      if pictures.len() == 0 { aside[No picture] }
    }),
  )
]

#let chart-body(each) = {
  block(sticky: true, aside[
    #each.scale Each has its source and its scale bar.
    #if each.withdrawn > 0 [Pictures left out because their exhibits were withdrawn: #each.withdrawn.]
  ])
  for row in each.rows { chart-row(row) }
}

#let own-charts(charts, places) = if charts.len() + places.len() > 0 [
  = The examiner's illustrations

  The examiner chose and marked these pictures. They illustrate, and may not show every occurrence.
  #for each in charts {
    heading(level: 2, brief(each.title, most: 200))
    chart-body(each)
  }
  #if places.len() > 0 {
    heading(level: 2)[Observations on particular places]
    for row in places { chart-row(row) }
  }
]
