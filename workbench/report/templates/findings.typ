// One pair in the body of a report: its conclusion for page 1, and its findings.
#import "/charts.typ": chart-row
#import "/pieces.typ": *
#import "/signatures.typ": captioned

#let these(pair) = if pair.group == false [this pair] else [these exhibits]
#let by(opinion) = given(opinion.by, otherwise: "No name was given")

#let review-status(pair) = {
  let second = pair.reviews.filter(review => review.second)
  if second.len() == 0 {
    if pair.review_outdated [An earlier review is out of date. ]
    [No second examiner has reviewed this comparison#if pair.review_outdated [ as it now stands].]
  }
  for review in second {
    let how = if review.blind [in a blind review] else [in a review that was not blind]
    par(if review.dissents [
      #text(fill: amber)[*The examiner and the reviewer disagree.*] #by(review) concluded, #how:
      “#review.conclusion”
    ] else if pair.opinion != none [
      #by(review) reached the same conclusion, #how.
    ] else [#by(review) concluded, #how: “#review.conclusion”])
  }
}

#let no-opinion(pair) = if pair.outdated != "" [
  The examiner's earlier opinion no longer stands. #pair.outdated
] else [No examiner has recorded an opinion. The software's result is not one.]

#let whereabouts(pair) = if pair.group != false [
  Files: #pair.files.map(((label, file)) => [#brief(file, most: 40) (#label)]).join[, ].
] else {
  let part = if pair.part_of != "" [#if pair.part != "" [(#brief(pair.part)) ]is part of #pair.part_of, which ]
  [#pair.questioned #part;is in the file #brief(pair.file).]
}

#let conclusion(pair) = block(breakable: pair.reviews.len() > 4, above: 12pt, below: 14pt, {
  panel(colour: if pair.opinion == none { amber } else { navy })[
    #text(size: 8.5pt, fill: muted)[#pair-name(pair). #whereabouts(pair)]
    #v(-3pt)
    #if pair.opinion == none { no-opinion(pair) } else [
      #text(size: 12pt, weight: "bold", pair.opinion.conclusion)
      #v(-3pt)
      This is the opinion of the examiner#if pair.opinion.by != "" [, #brief(pair.opinion.by)].
    ]
  ]
  set text(size: 9pt)
  let result = pair.result
  facts(width: 18mm, (
    ("Review", review-status(pair)),
    ("Software", if result == none [Its comparison was not run on #these(pair).] else {
      if pair.group != false [For the weakest pair, #pair.weakest: ]
      result.sentence
      for other in pair.other_populations { par[*Another population was also tried.* #other] }
      for hand in result.hands { par[*Hand #hand.label (#hand.place).* #hand.result.sentence] }
    }),
  ))
})

// Only the person's own choice and words stand inside the panel.
#let signed(title, opinion, colour: navy, state: "") = {
  block(sticky: true, above: 14pt, below: 5pt, panel(colour: colour, breakable: opinion.reasons.len() > 900)[
    #eyebrow(title)
    #verdict(opinion.level)
    #passages(opinion.reasons)
    #aside[#by(opinion), #opinion.at]
  ])
  block(above: 5pt, aside((state + " " + opinion.note).trim()))
}

#let result-in-words(result, title, level: 2, shared: ()) = [
  #heading(level: level, title)
  #block(breakable: false)[
    #if not result.abstained { verdict(result.level) }
    #result.sentence #result.held
    #if not result.abstained { chart(result.scale) }
  ]
  #if result.signature != none and not result.abstained { par(result.signature.unrelated) }
  #result.reliability

  #let limitations = result.limitations + shared
  #if limitations.len() > 0 [
    #heading(level: 3)[Limitations]
    #list(..limitations)
  ]
  #if result.observations.len() > 0 [
    #heading(level: 3)[The software's observations]
    #list(..result.observations)
  ]
  #if result.forms != none [
    #heading(level: 3)[Why this result]
    #result.forms.balance

    #aside(result.forms.about)
    #for (title, rows) in result.forms.sections {
      block(sticky: true, above: 14pt, eyebrow(title))
      for row in rows { chart-row(row) }
    }
  ]
  #if result.signature != none { result.signature.figures.map(captioned).join() }
]

#let findings(pair) = [
  = Findings: #pair-name(pair)

  #if pair.opinion == none { panel(colour: amber, no-opinion(pair)) } else {
    signed([Examiner's opinion], pair.opinion)
  }
  #for review in pair.reviews {
    let title = if review.dissents [Reviewer's opinion, which differs from the examiner's] else if review.second [
      Reviewer's opinion] else [A review that does not count as a second opinion]
    signed(title, review, colour: if review.second and not review.dissents { navy } else { amber })
  }
  #if pair.earlier.len() > 0 [
    == Earlier opinions, which no longer stand
    #for earlier in pair.earlier {
      signed(
        [#earlier.role's earlier opinion: #if earlier.replaced [since replaced] else [out of date]],
        earlier,
        colour: rule,
        state: earlier.outdated,
      )
    }
  ]

  #if pair.result == none [The software's comparison was not run on #these(pair).] else {
    let shared = (..data.scope, ..data.picked, [The software examined images or pen data, not paper and ink.])
    let title = [The software's result#if pair.group != false [ for the weakest pair, #pair.weakest]]
    result-in-words(pair.result, title, shared: shared)
    for hand in pair.result.hands {
      result-in-words(hand.result, [The software's result for #hand-name(pair, hand)])
    }
  }
]

#let linking(links) = if links != none [
  = Findings: the questioned exhibits against each other

  #links.how
  #listing(links.groups, columns: (auto, auto, 1fr, 1fr))
  #for rows in links.matrices { block(breakable: rows.len() > 15, listing(rows, columns: rows.first().len() * (1fr,))) }
  #aside(links.question)
  #list(..links.abstentions)
]
