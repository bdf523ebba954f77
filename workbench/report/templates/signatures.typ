// What a report says and shows of a signature.
#import "/pieces.typ": *

// Rows of a long gallery may run on to the next page.
#let captioned((title, charts, note)) = {
  heading(level: 3, title)
  for svg in charts { block(breakable: false, sticky: svg == charts.last(), below: 5pt, chart(svg)) }
  block(above: 5pt, aside(note))
}

#let signature-method = [
  A signature is lifted from any printed line or text, and reduced to the centre line of the pen's
  path. The software bends it onto each known signature and measures what still differs, allowing for
  how much the known ones differ among themselves. It weighs how fluently the line seems to be drawn,
  and timing and pressure where both sides have them. It also looks for a tracing or a pasted copy of a known signature.

  Its result is a “likelihood ratio”: how many times more likely the findings are if the known signer
  signed than if an imitator did. A second ratio weighs the signer against an unrelated person, and
  sets no level. Both are learnt from signatures of known origin, held within bounds that those tests
  can support, and withheld when the exhibits are unsuitable. @technical has the details.
]

#let signature-technique = [
  *Signatures.* Distances “within” join two known signatures, and distances “between” join the
  questioned one to a known. Each measure of form or movement is taken against its value within the
  knowns. Their weighted sum becomes a likelihood ratio (LR) by calibration on genuine signatures and
  imitations, allowing for the number of knowns and for the signature's complexity. It is given as a
  power of ten: log₁₀ LR +1 is ten times more likely under the signer than under an imitator, and −1
  ten times less. A value at the edge of what the validation supports reads “at least” or “at most”.
]
