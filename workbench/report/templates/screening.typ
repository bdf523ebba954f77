#import "/style.typ": *

#show: sheet.with(
  title: "Screening summary",
  header: [Screening summary · #isolated(data.title)],
  footer: [Screening #data.id],
)

#text(size: 19pt, weight: "bold", fill: navy)[Screening summary]

#text(size: 11pt, data.sentence)

#facts((("Screening", data.title),) + data.facts)

#for note in data.notes { par(note) }

#if data.chart == false [
  = Cautions

  #list(..data.cautions)
] else [
  = What the miss rate costs and saves

  #grid(
    columns: (1fr, 1fr),
    column-gutter: 14pt,
    chart(data.chart),
    [
      #data.basis

      #list(..data.cautions)
    ],
  )
]

#if data.duplicates.len() > 0 [
  = Duplicate files

  #data.on_duplicates

  #list(..data.duplicates)
]

#if data.problems.len() > 0 [
  = Files that could not be analysed

  Every pair that holds one of these files is referred.

  #list(..data.problems)
]

= Review queue

#if data.queue.len() == 0 [No pair is referred.] else { aside(data.on_ratios) }
#show regex("[!-~]{22,}"): long => long.text.clusters().join(sym.zws)
#listing(data.queue, columns: (auto, 1fr, 1fr, auto, auto, auto))
#if data.unlisted != "0" { aside[The CSV export lists the other #data.unlisted referred pairs.] }

#align(center, aside[End of summary])
