// The annex that pictures each exhibit.
#import "/pieces.typ": *

// As large as the page allows, once the picture's key and what stands `above` it have their room.
#let picture(each, above: none) = layout(region => {
  let key = text(size: 8.5pt, {
    block(above: 5pt, below: 6pt, grid(
      columns: (18pt, 1fr),
      column-gutter: 6pt,
      row-gutter: 4pt,
      align: horizon,
      ..each.key.map(((sample, legend)) => (chart(sample), brief(legend, most: 300))).flatten(),
    ))
    aside(each.note)
  })
  let height(body) = measure(body, width: region.width).height
  let room = calc.max(region.height - height(above) - height(key) - 26mm, 110mm)
  let width = region.width * calc.min(each.share, room / height(chart(each.chart)))
  block(breakable: false, width: 100%, chart(each.chart, width: width) + key)
})

#let pictures = {
  [= The exhibits <pictures>]
  for exhibit in data.exhibits {
    heading(level: 2)[#exhibit.label · #exhibit.role]
    let file = (("File", isolated(exhibit.file)), ("SHA-256", digest(exhibit.sha256)))
    let known = facts(file + exhibit.facts.map(((name, value)) => (name, given(value))), width: 21mm)
    block(sticky: true, known)
    for (number, each) in exhibit.pictures.enumerate() { picture(each, above: if number == 0 { known }) }
    if exhibit.unpictured > 0 { aside[Further pages, not pictured: #exhibit.unpictured.] }
  }
}
