#import "/style.typ": *

#let details = data.details
#let given(value, otherwise: none) = if value == "" { otherwise } else { isolated(value) }
#let brief(value) = {
  let letters = value.replace("\n", " ").clusters()
  isolated(if letters.len() > 80 { letters.slice(0, 79).join() + "…" } else { letters.join(default: "") })
}
#let panel(body, colour: navy, breakable: false) = block(
  width: 100%,
  fill: pale,
  stroke: (left: 2.5pt + colour),
  inset: (x: 11pt, y: 9pt),
  breakable: breakable,
  body,
)
#let eyebrow(body) = text(size: 7.5pt, weight: "bold", fill: muted, tracking: 0.04em, upper(body))
#let verdict(term) = text(size: 13pt, weight: "bold", upper(term.first()) + term.slice(1))
#let together(body) = block(breakable: false, above: 17pt, width: 100%, body)
#let amber = rgb("#B45309")

#let pair-name(pair) = [#pair.questioned against #if pair.writer == "" { pair.references } else [
    #isolated(pair.writer) (#pair.references)]]

#let signed(title, opinion) = panel(breakable: opinion.reasons.len() > 900)[
  #eyebrow(title) \
  #v(-3pt)
  #verdict(opinion.level)

  #opinion.meaning
  #for passage in opinion.reasons.split("\n").filter(line => line.trim() != "") {
    par(isolated(passage))
  }

  #aside[#given(opinion.by, otherwise: "No name was given"), #opinion.at. #opinion.note]
]

#let opinion-of(pair) = if pair.opinion == none {
  panel(colour: amber)[
    #eyebrow[Examiner's opinion] \
    No examiner has recorded an opinion. The software's result is not one.
  ]
} else { signed([Examiner's opinion], pair.opinion) }

#let opinions-of(pair) = {
  opinion-of(pair)
  for review in pair.reviews { signed([Reviewer's opinion], review) }
  if pair.reviews.len() == 0 { aside[No second examiner has reviewed this comparison.] }
}

#let limitations-of(finding) = [
  == Limitations of this comparison
  #list(..finding.limitations, [The software examined images or pen data, not paper and ink.])
]

#let result-of(finding) = block(breakable: false, above: 14pt)[
  #eyebrow[Software's result] \
  #v(-3pt)
  #verdict(finding.level)

  #finding.sentence

  #chart(finding.scale)
]

#show: sheet.with(
  title: "Handwriting comparison report " + data.id,
  header: grid(
    columns: (1fr, 1fr),
    column-gutter: 12pt,
    align: (left + bottom, right + bottom),
    brief(details.laboratory),
    [Handwriting comparison report#if details.customer != "" [ for #brief(details.customer)]],
  ),
  footer: [Report #isolated(data.id)#if data.draft [ · #text(fill: amber)[*DRAFT*]]#if details.synthetic [ · Synthetic writing]],
)
#show heading.where(level: 1): set heading(numbering: "1 ")

#grid(
  columns: (1fr, auto),
  align: horizon,
  text(size: 21pt, weight: "bold", fill: navy)[Handwriting comparison report],
  if data.draft {
    box(stroke: 1.2pt + amber, inset: (x: 9pt, y: 6pt), text(13pt, amber, weight: "bold")[DRAFT])
  },
)
#v(4pt)
#facts((
  ("Report", isolated(data.id)),
  ("Replaces report", given(data.replaces)),
  ("Date", data.issued),
  ("Laboratory", given(details.laboratory, otherwise: "Not stated")),
  ("Customer", given(details.customer, otherwise: "Not stated")),
  ("Case", given(details.title)),
  ("Request received", given(details.received)),
))
#if details.synthetic {
  panel(colour: amber)[The writing in this case is synthetic. It was made by a program, for practice.]
}

= Request and propositions

#if details.request != "" { for passage in details.request.split("\n") { par(isolated(passage)) } }
The findings are weighed under two competing propositions.
#facts((
  ("One writer", isolated(details.same_writer)),
  ("Different writers", isolated(details.different_writer)),
))

= Summary

#let single = data.summary.len() == 1
#if single {
  let pair = data.pairs.first()
  [#pair-name(pair).]
  opinions-of(pair)
  if pair.finding != none { result-of(pair.finding) }
} else {
  listing(data.summary, columns: (auto, 1fr, auto, 1.3fr, 1.3fr, 1fr))
}

#if data.draft and data.unsigned [This report is a draft because it lacks a named examiner's opinion.]
The results apply only to the exhibits listed here, as they were received. They are to be read with
their limitations. The software's result says how well each proposition accounts for the findings.
It is not the probability that anyone wrote anything.

#if single and data.pairs.first().finding != none { limitations-of(data.pairs.first().finding) }

= Exhibits

#for exhibit in data.exhibits {
  block(breakable: exhibit.pictures.len() > 2 or exhibit.facts.flatten().join().len() > 700, above: 14pt, {
    heading(level: 2)[#exhibit.label · #exhibit.role]
    let file = (("File", isolated(exhibit.file)), ("SHA-256", digest(exhibit.sha256)))
    block(sticky: true, facts(file, width: 18mm))
    let known = exhibit.facts.map(((name, value)) => (name, given(value)))
    if exhibit.pictures.len() == 1 {
      let beside = wrapping(20, facts(known, width: 18mm))
      grid(columns: (38fr, 62fr), gutter: 10pt, beside, chart(exhibit.pictures.first()))
    } else {
      block(sticky: true, facts(known, width: 18mm))
      grid(columns: (1fr, 1fr), gutter: 8pt, ..exhibit.pictures.map(chart))
    }
    if exhibit.unpictured > 0 { aside[Pages examined but not pictured: #exhibit.unpictured.] }
  })
}

= Method

The software reduces scans and pen data alike to the centre line of the pen's path, so that the pen,
the paper and the device have as little effect as possible. It finds the lines and words, which the
examiner may correct, and then weighs two kinds of evidence.

*The same words.* Each word is cut into short curves, and two copies of a word are given a distance
by lining their curves up. Distances “within” one side show how much a writer varies. They are set
against distances “between” the questioned and the reference writing. The Kolmogorov–Smirnov (KS)
statistic is the widest gap between the two cumulative distributions, and the Kullback–Leibler (KL)
divergence sums their difference over the whole range. Where too few whole words recur, letter-sized
pieces are used. Each p-value comes from shuffling copies between the two sides. A p-value is no
weight of evidence: one person's two sittings differ too.

*The style.* The shapes of the writing as a whole are compared, whatever the text says.

Each score, and their combination, becomes a “likelihood ratio” (LR) by calibration on pairs whose
writers are known. The LR is how many times more likely the findings are under one writer than under
different writers. It is given as a power of ten: log₁₀ LR +2 is a hundred times more likely, and −2
a hundred times less. It is held within bounds that the validation data can support, and withheld
when the exhibits are unsuitable.

#for pair in data.pairs [
  = Findings: #pair-name(pair)

  #let finding = pair.finding
  #if finding == none [The software's comparison was not run on this pair.] else [
    #if not single { result-of(finding) }
    #together[
      #listing(finding.evidence, marked: 3)
      #if finding.abstained [
        The software gives no combined likelihood ratio here, which counts as log₁₀ LR 0.
      ] else [
        The combined log₁₀ LR is *#finding.log_lr*. Validation supports values from
        #finding.bounds.at(0) to #finding.bounds.at(1) for this kind of comparison.
          The lines of evidence overlap, so the combined value is not their sum.
      ]
      Screening that may lose #pair.miss_rate of same-writer pairs would
      #if finding.refer [refer this pair to an examiner.] else [
        set this pair aside, which is not an elimination.]
    ]

    #if not single { limitations-of(finding) }

    #if finding.observations.len() > 0 [
      == The software's observations
      #list(..finding.observations)
    ]

    #together[
      == Distances within and between
      #if finding.tests == none [Too little writing recurs for the KS and KL tests to be run.] else [
        #grid(columns: (1fr, 1fr), gutter: 6pt, ..finding.tests.charts.map(chart))
        #aside[
          #if finding.tests.unit == "words" [From #finding.tests.clusters recurring words.] else [
            From letter-sized pieces that read alike.]
          Under one writer the two distributions lie close together. Under different writers the
          “between” distances tend to be the larger.
        ]
      ]
    ]

    #if finding.matched == 0 [
      == Comparison charts
      No whole word was found on both sides.
    ]
    #for (title, words) in finding.words [
      == #title
      #for (name, svg) in words {
        block(breakable: false, above: 9pt, stroke: (top: 0.4pt + rule), inset: (top: 6pt))[
          #text(size: 8.5pt, name)
          #v(-4pt)
          #chart(svg)
        ]
      }
    ]
    #if finding.matched > 0 {
      aside[
        A word without a name was matched by its shape alone. Each picture has its own scale bar.
      ]
    }
  ]

  #together[
    == Measurements
    #listing(pair.measurements)
    #aside[
      Each value is a median, with the 10th to 90th percentile and the number measured. A writer
      can change these features at will.
    ]
    #if pair.ranges != none { chart(pair.ranges) }
  ]

  #if finding != none {
    together[
      == Measured error rates
      #if finding.error_rates == none [
        No error rates have been measured for this kind of comparison.
      ] else [
        #listing(finding.error_rates.first())
        #aside(finding.error_rates.last())
      ]
    ]
  }

  #if not single [
    == Opinion and review
    #opinions-of(pair)
  ]
  #if pair.earlier_opinions.len() > 0 [
    == Earlier opinions
    #for earlier in pair.earlier_opinions { signed([Since revised], earlier) }
  ]
]

#together[
  = The nine-point scale

  The terms are those of SWGDOC's standard terminology, which gives no numbers. The bands are this
  software's own convention. It never suggests either end of the scale.
  #listing(data.scale, columns: (auto, auto, 1fr, auto))
]

= Record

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
#for (title, rows) in data.history [
  == #title
  // The signatures must not stand alone on the last page.
  #block(
    sticky: title == data.history.keys().last() and rows.len() < 6,
    listing(rows, columns: (auto, auto, 1fr) + (auto,) * (rows.first().len() - 3)),
  )
]

#block(breakable: false, above: 16pt, width: 100%)[
  #if not data.draft {
    let names(opinions) = opinions.filter(each => each != none).map(each => each.by).dedup()
    let signer(role, name) = [
      #v(30pt)
      #line(length: 100%, stroke: 0.5pt + ink)
      #v(-5pt)
      #role: #isolated(name)
    ]
    grid(
      columns: (1fr, 1fr),
      column-gutter: 24pt,
      ..names(data.pairs.map(pair => pair.opinion)).map(signer.with("Examiner")),
      ..names(data.pairs.map(pair => pair.reviews).flatten()).map(signer.with("Reviewer")),
    )
    v(10pt)
  }
  #align(center, text(fill: muted, weight: "bold")[— End of report —])
]
