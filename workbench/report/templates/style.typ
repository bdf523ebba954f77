// The look that every PDF shares. Strings from `data` are shown as they are, never evaluated.

#let data = json(bytes(sys.inputs.data))
#let fonts = json(bytes(sys.inputs.fonts))

#let ink = rgb("#1F2933")
#let muted = rgb("#5F6B76")
#let rule = rgb("#C9D0D6")
#let pale = rgb("#F3F5F7")
#let navy = rgb("#16395B")

// Keeps right-to-left text from reordering the words and numbers around it.
#let isolated(words) = if words.contains(regex("[\u{590}-\u{8ff}\u{202a}-\u{202e}\u{fb1d}-\u{fefc}]")) {
  "\u{2068}" + words + "\u{2069}"
} else { words }
// For a heading or a margin, where a long text has no room.
#let shortened(words, most) = {
  let letters = words.replace("\n", " ").codepoints()
  if letters.len() > most { letters.slice(0, most - 1).join() + "…" } else { letters.join(default: "") }
}
#let brief(words, most: 80) = isolated(shortened(words, most))
// Lets any unbroken run of at least `letters` wrap, where it would otherwise leave its place.
#let wrapping(letters, body) = {
  show regex("[!-~\u{c0}-\u{52f}]{" + str(letters) + ",}"): long => long.text.clusters().map(box).join()
  body
}
#let digest(hex) = text(font: ("DejaVu Sans Mono", ..fonts), size: 8pt, hex)
#let aside(body) = text(size: 8pt, fill: muted, body)
#let chart(svg, width: 100%) = image(bytes(svg), format: "svg", width: width)

// `header` and `footer` stand on every page, with "Page n of m".
#let sheet(title: "", header: none, footer: none, body) = {
  set document(title: shortened(title, 200))
  set text(font: fonts, fallback: false, size: 9.5pt, fill: ink, lang: "en", ligatures: false)
  set par(leading: 0.62em, spacing: 1.15em)
  set list(indent: 2pt, spacing: 0.8em)
  set page(
    paper: "a4",
    margin: (x: 20mm, top: 27mm, bottom: 22mm),
    header: {
      aside(header)
      v(-5pt)
      line(length: 100%, stroke: 0.5pt + rule)
    },
    footer: aside(grid(
      columns: (1fr, auto),
      column-gutter: 12pt,
      footer, context [Page #counter(page).display("1 of 1", both: true)],
      ..if sys.inputs.stand_ins == "true" {
        (grid.cell(colspan: 2, inset: (top: 4pt))[\[U+…\] gives the Unicode number of a character that this PDF cannot print.],)
      },
    )),
  )
  show heading: set text(fill: navy)
  show heading.where(level: 1): set text(size: 13pt)
  show heading.where(level: 1): set block(above: 20pt, below: 9pt)
  show heading.where(level: 2): set text(size: 10.5pt)
  show heading.where(level: 2): set block(above: 15pt, below: 8pt)
  show heading.where(level: 3): set text(size: 9.5pt, fill: ink)
  show heading.where(level: 3): set block(above: 13pt, below: 8pt)
  set heading(supplement: [section])
  wrapping(66, body) // a SHA-256 stays whole
}

// Pairs of a name and a value. Empty values are left out.
#let facts(pairs, width: 31mm) = grid(
  columns: (width, 1fr),
  row-gutter: 6.5pt,
  column-gutter: 6pt,
  ..pairs
    .filter(pair => pair.at(1) not in (none, ""))
    .map(((name, value)) => (text(fill: muted, name), value))
    .flatten(),
)

// A table of dictionaries, headed by their keys. Row number `marked` stands out.
#let listing(rows, columns: auto, marked: none) = if rows.len() > 0 {
  set text(size: 8.5pt)
  let names = rows.first().keys()
  show table.cell: cell => if cell.y == 0 or cell.y - 1 == marked { strong(cell) } else { cell }
  show: wrapping.with(24)
  table(
    columns: if columns == auto { (1fr,) + (auto,) * (names.len() - 1) } else { columns },
    inset: (x: 6pt, y: 5pt),
    stroke: (_, y) => (bottom: if y == 0 { 0.8pt + navy } else { 0.4pt + rule }),
    fill: (_, y) => if y - 1 == marked { pale },
    table.header(..names),
    ..rows.map(row => row.values()).flatten(),
  )
}
