// The body of a report, for a lay reader. Statistics and the case's record are in annexes.typ.
#import "/pieces.typ": *
#import "/signatures.typ": signature-method
#import "/annexes.typ": annexes
#import "/charts.typ": own-charts
#import "/findings.typ": conclusion, findings, linking

#let details = data.details
#let laboratory = data.laboratory
#let issuer = if laboratory.name != "" { laboratory.name } else { details.laboratory }

#show: sheet.with(
  title: "Handwriting comparison report " + data.id,
  header: grid(
    columns: (1fr, 1fr),
    column-gutter: 12pt,
    align: (left + bottom, right + bottom),
    brief(issuer), [Handwriting comparison report#if details.customer != "" [ for #brief(details.customer)]],
  ),
  footer: [Report #brief(data.id)#if data.draft [ · #text(fill: amber)[*DRAFT*]]#if details.synthetic [ · Synthetic writing]],
)
#show heading.where(level: 1): set heading(numbering: "1 ")

#if laboratory.address != "" or laboratory.logo != none {
  grid(
    columns: (1fr, 40mm),
    column-gutter: 12pt,
    [#strong(isolated(issuer)) \ #text(size: 8.5pt, fill: muted, lines(laboratory.address))],
    if laboratory.logo != none { chart(laboratory.logo) },
  )
  v(8pt)
}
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
  ("Replaces report", if data.replaces != "" [#isolated(data.replaces). See @amendment.]),
  ("Date", data.issued),
  ("Laboratory", given(details.laboratory, otherwise: given(issuer, otherwise: "Not stated"))),
  ("Customer", given(details.customer, otherwise: "Not stated")),
  ("Case", given(details.title)),
  ("Request received", given(details.received)),
))
#if details.synthetic {
  panel(colour: amber)[The writing in this case is synthetic. It was made by a program, for practice.]
}

= Conclusion#if data.pairs.len() > 1 [s]

// Before the pairs, so that it is on page 1 however many they are.
#for warning in data.warnings { panel(colour: amber, strong(warning)) }
#for pair in data.pairs { conclusion(pair) }
#if data.links != none and data.links.alone != "" [
  The software placed #data.links.alone in no group. That eliminates nobody.
]
#if data.pairs.len() == 0 and data.links == none {
  panel(colour: amber)[There is none yet: nothing has been compared, and no opinion has been recorded.]
}
#if data.unexamined.len() > 0 [
  Not compared: #data.unexamined.map(((questioned, writer)) => [#questioned with #isolated(writer)]).join[; ].
]
#if data.why_unreviewed != "" {
  panel(colour: amber, breakable: true)[
    #eyebrow[Issued without the review that this laboratory requires]
    #passages(data.why_unreviewed)
  ]
}

#if data.draft and data.unsigned [
  This report is a draft because it lacks a current opinion, with reasons, from a named examiner.
]
The results apply only to the exhibits listed in @exhibits.
They are to be read with the reasons and limitations that follow. The software's result says how
well each explanation accounts for the findings. It is not the probability that anyone wrote anything.
#data.scope.filter(each => each not in data.warnings).join(" ")

#if data.replaces != "" [
  = Amendment <amendment>

  This report replaces report #isolated(data.replaces), which should no longer be relied on.
  #if data.why_amended != "" [
    == Why
    #passages(data.why_amended)
  ]
  #if data.changes.len() > 0 [
    == What changed
    #list(..data.changes.map(lines))
  ]
]

= Request and propositions

#passages(details.request)
#block(sticky: true)[The findings are weighed under two competing propositions.]
#facts((
  ("One writer", isolated(details.same_writer)),
  ("Different writers", isolated(details.different_writer)),
  ("The other writer", details.alternative),
))
#if data.links != none or data.pairs.any(pair => pair.group != false) [
  Where questioned exhibits are set against each other, the propositions are that one person wrote
  them all, and that more than one did. In each pair, the second exhibit stands as the reference.
]

= Method

#if laboratory.method != "" [
  #passages(laboratory.method)
  == The software
]
#if of-text [
The software reduces scans and pen data alike to the centre line of the pen's path, so that the pen,
the paper and the device have as little effect as possible. It finds the lines and words, which the
examiner may correct. It then compares the general style of the writing, and any words or letters
that occur on both sides, allowing for how much a person's own writing varies.

Its result is a “likelihood ratio”: how many times more likely the findings are if the same writer
wrote both than if the questioned writing is by an unrelated one, from a stated population. The ratio
is learnt from writing of known origin. It is held within bounds that those tests can support, and
withheld when the exhibits are unsuitable. @technical has the details.
]

#if of-signatures { signature-method }

= Exhibits <exhibits>

#listing(
  data.exhibits.map(each => (
    Exhibit: each.label,
    Side: each.role,
    Writer: given(each.facts.to-dict().at("Writer", default: ""), otherwise: "–"),
    File: brief(each.file),
    Kind: each.facts.to-dict().Kind,
  )),
  columns: (auto, auto, auto, 1fr, auto),
)
@pictures pictures each exhibit, identifies its file, and shows what was left out of it.

#linking(data.links)
#for pair in data.pairs { findings(pair) }
#own-charts(data.charts, data.places)

#for scale in data.scales {
  // The signatures must not stand alone on a page.
  block(breakable: false, sticky: scale == data.scales.last() and data.signers.len() > 0, above: 20pt)[
    = #scale.title

    #if scale.wording == "nine-point" [
      The terms are those of SWGDOC's standard terminology, which gives no numbers.
    ] else [The terms are in the style of the verbal scales that ENFSI's laboratories use.]
    The last column is this software's own convention: how many times more likely the findings must
    be under one proposition than under the other. The software never suggests either end of the scale, and
    where it holds a level short of the ratio, it says why.
    #listing(scale.rows, columns: (auto, 34mm, 1fr, 35mm))
  ]
}

#let signer(each) = block(breakable: false)[
  #if not data.draft {
    v(30pt)
    line(length: 100%, stroke: 0.5pt + ink)
    v(-5pt)
  }
  #each.role: #isolated(each.name) \
  #aside(lines(each.qualifications))
]
#if laboratory.declaration != "" or data.signers.len() > 0 [
  = #if laboratory.declaration != "" [Declaration and signatures] else [Signatures]

  #block(sticky: true)[
    #passages(laboratory.declaration)
    #if data.draft { aside[A draft is not for signature.] }
  ]
  #grid(columns: (1fr, 1fr), column-gutter: 24pt, row-gutter: 12pt, ..data.signers.map(signer))
]

#annexes
