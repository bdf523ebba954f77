// The statistics behind each result, and the case's record.
#import "/pieces.typ": *
#import "/signatures.typ": captioned, signature-technique
#import "/exhibits.typ": pictures

#let measurements(measured) = if measured != none {
  together[
    === Measurements
    #listing(measured.rows)
    #aside[
      Each value is a median, with the 10th to 90th percentile and the number measured. A writer
      can change these features at will.
    ]
    #if measured.chart != none { chart(measured.chart) }
  ]
}

#let statistics(result) = if result.abstained [
  The software gave no likelihood ratio, and so no statistics are shown.
] else [
  #block(breakable: false)[
    #listing(result.evidence, marked: if result.signature == none { 3 } else { 0 })
    The #if result.signature == none [combined] else [leading] log₁₀ LR is *#result.log_lr*. #result.question Validation supports values from
    #result.bounds.at(0) to #result.bounds.at(1) for such writing. #result.held

    #aside[
      #result.about_lines #result.test_notes.join(" ")
      #if result.terms.len() > 0 [The terms of the method's equation: #result.terms.join("; ").]
    ]
  ]

  #if result.signature != none { captioned(result.signature.distances) }
  #if result.tests != none {
    together[
      === Distances within and between
      #grid(columns: (1fr, 1fr), gutter: 6pt, ..result.tests.charts.map(chart))
      #aside[
        #if result.tests.unit == "words" [From #result.tests.clusters recurring words.] else [
          From letter-sized pieces that read alike.]
        Under one writer the two distributions lie close together. Under different writers the
        “between” distances tend to be the larger.
      ]
    ]
  }

  #together[
    === Measured error rates
    #if result.error_rates == none [
      No error rates have been measured for this kind of comparison.
    ] else [
      #listing(result.error_rates.rows, columns: (1fr, auto, 25mm, auto, auto, 23mm, 22mm, auto))
      #aside[#result.error_rates.basis An error that a sample did not show can still occur.]
    ]
  ]
]

#let technical = [
  = Technical annex <technical>

  #if of-text [
  The software weighs two kinds of evidence.

  *The same words.* Each word is cut into short curves, and two copies of a word are given a distance
  by lining their curves up. Distances “within” one side show how much a writer varies. They are set
  against distances “between” the questioned and the reference writing. The Kolmogorov–Smirnov (KS)
  statistic is the widest gap between the two cumulative distributions, and the Kullback–Leibler (KL)
  divergence sums their difference over the whole range. Where too few whole words recur, letter-sized
  pieces are used. Each p-value comes from shuffling copies between the two sides. A p-value is no
  weight of evidence: one person's two sittings differ too.

  *The style.* The shapes of the writing as a whole are compared, whatever the text says, partly by
  features that a neural network learnt from other writers. The likeness is set against that to the
  most similar writing in the reference population.

  Each score, and their combination, becomes a likelihood ratio (LR) by calibration on pairs whose
  writers are known. It is given as a power of ten: log₁₀ LR +2 is a hundred times more likely under
  the same writer than under an unrelated one, and −2 a hundred times less. A value at the edge of
  what the validation supports reads “at least” or “at most”.
  ]

  #if of-signatures { signature-technique }

  == Terms in the tables of error rates
  #text(size: 8.5pt, facts(data.rate_meanings, width: 38mm))

  == All results
  #listing(data.summary, columns: (auto, 1fr, auto, 1.3fr, 1.3fr, 1.2fr))
  #aside(data.question)

  #for pair in data.pairs.filter(pair => pair.group == false) {
    let hands = if pair.result == none { () } else { pair.result.hands }
    if hands.len() == 0 {
      heading(level: 2, pair-name(pair))
      if pair.result != none { statistics(pair.result) }
      measurements(pair.measurements)
    }
    for hand in hands {
      heading(level: 2)[#pair-name(pair): hand #hand.label]
      statistics(hand.result)
      measurements(hand.measurements)
    }
  }
]

#let record = [
  = Record

  #block(sticky: data.history.len() == 0, breakable: false)[
    #facts((
      ("Software", data.software),
      ("Model", data.models.join(", ")),
      ..if data.log != none {
        (("Log entries", str(data.log.at(0))), ("Log head", digest(data.log.at(1))))
      },
    ))
    #if data.log != none {
      aside[
        The head is the SHA-256 of the case log's last entry when this report was made. Each entry holds
        the hash of the one before, so the log can be checked against it. Names are as they were typed.
      ]
    }
  ]
  #for (title, rows) in data.history [
    == #title
    #let columns = rows.first().keys().map(name => (Entry: auto, When: 21mm, By: 22mm, "Unrelated writers": 2fr).at(name, default: 1fr))
    // The end mark must not stand alone on the last page.
    #block(sticky: title == data.history.keys().last() and rows.len() < 6, listing(rows, columns: columns))
  ]
]

#let annexes = {
  pagebreak(weak: true)
  counter(heading).update(0)
  show heading.where(level: 1): set heading(numbering: "A ", supplement: [Annex])
  pictures
  pagebreak(weak: true)
  technical
  record
  block(above: 16pt, width: 100%, align(center, text(fill: muted, weight: "bold")[— End of report —]))
}
