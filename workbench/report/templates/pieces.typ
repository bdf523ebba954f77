// What the body of a report and its annexes share.
#import "/style.typ": *

#let pairs = data.at("pairs", default: ())  // a chart printed alone has none
#let of-signatures = pairs.any(pair => pair.signature)
#let of-text = not of-signatures or pairs.any(pair => not pair.signature)

#let amber = rgb("#B45309")

#let given(value, otherwise: none) = if value == "" { otherwise } else { isolated(value) }
#let passages(value) = for line in value.split("\n").filter(line => line.trim() != "") { par(isolated(line)) }
#let lines(value) = value.split("\n").map(isolated).join(linebreak())
#let capital(term) = upper(term.first()) + term.slice(1)

#let panel(body, colour: navy, breakable: false) = block(
  width: 100%,
  fill: pale,
  stroke: (left: 2.5pt + colour),
  inset: (x: 11pt, y: 9pt),
  breakable: breakable,
  body,
)
#let eyebrow(body) = block(
  sticky: true,
  below: 7pt,
  text(size: 7.5pt, weight: "bold", fill: muted, tracking: 0.04em, upper(body)),
)
#let verdict(words) = block(sticky: true, below: 9pt, text(size: 12pt, weight: "bold", capital(words)))
#let together(body) = block(breakable: false, above: 15pt, width: 100%, body)

#let pair-name(pair) = if pair.group != false [#pair.group, against each other] else [#pair.questioned against #if pair.writer == "" { pair.references } else [
    #brief(pair.writer) (#pair.references)]]
#let hand-name(pair, hand) = [#pair.questioned, hand #hand.label (#hand.place)]
