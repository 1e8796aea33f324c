#let data = json(bytes(sys.inputs.sheet))
#let zh = data.lang == "zh"
#let han = ("Noto Serif CJK SC", "Source Han Serif SC", "Songti SC", "SimSun", "Noto Sans CJK SC", "Microsoft YaHei")
#let latin = if zh { (name: "Libertinus Serif", covers: "latin-in-cjk") } else { "Libertinus Serif" }
#let faint = luma(95)

#set document(title: data.title, date: datetime.today())
#set text(font: (latin, ..han), lang: data.lang, size: if zh { 12pt } else { 12.5pt }, hyphenate: false)
#set par(leading: if zh { 0.9em } else { 0.65em }, spacing: 0.7em)
#set block(spacing: 0.7em)
#show regex("[=+×÷−]"): sign => if zh { box(inset: (x: 0.1em), text(font: "New Computer Modern", sign)) } else { sign }

#let stacked(top, bottom) = box(inset: (x: 0.12em), baseline: 0.42em, text(size: 0.85em, grid(
  align: center, inset: (x: 0.12em, y: 0.17em), top, grid.hline(stroke: 0.5pt), bottom,
)))
#let runs(pieces) = for piece in pieces { if type(piece) == str { piece } else { stacked(..piece) } }
#let blank(width) = box(width: width, stroke: (bottom: 0.5pt))

#let bar(bar) = {
  let full = 6.6cm
  let width = full * bar.segments.map(segment => segment.width).sum()
  let total = box(width: width, stroke: (left: 0.5pt, right: 0.5pt), grid(
    columns: (1fr, auto, 1fr), align: horizon, column-gutter: 3pt,
    line(length: 100%, stroke: 0.5pt), bar.total, line(length: 100%, stroke: 0.5pt),
  ))
  let boxes = stack(dir: ltr, ..bar.segments.map(segment => rect(
    width: full * segment.width, height: 15pt, inset: 0pt,
    fill: if segment.look == "shaded" { luma(222) },
    stroke: (thickness: 0.6pt, dash: if segment.look == "missing" { "dashed" }),
    align(center + horizon, segment.text),
  )))
  let label = text(size: 8pt, fill: faint, bar.label)
  stack(spacing: 3pt, ..if bar.label != "" { (label,) }, ..if bar.total != "" { (total,) }, boxes)
}

#let indent = 0.9cm
#let numbered(number, body) = par[#h(-indent)#box(width: indent, strong[#number.])#body]

#let exercise(number, item) = {
  numbered(number, runs(item.text))
  v(item.room * 1cm)
  align(right)[#data.words.answer #blank(if zh { 9cm } else { 6cm })]
  v(0.7em)
}

#let solution(number, item) = {
  set text(size: 10.5pt)
  numbered(number, text(fill: faint, runs(item.text)))
  if item.warning != "" { par(emph(item.warning)) }
  let working = {
    for step in item.steps { block(runs(step)) }
    block(strong(runs(item.answer)))
  }
  let drawings = text(size: 9pt, stack(spacing: 9pt, ..item.bars.map(
    bars => stack(spacing: 4pt, ..bars.map(bar)),
  )))
  if item.bars == () { working } else { grid(columns: (1fr, 6.6cm), column-gutter: 1em, working, drawings) }
  v(0.9em)
}

#for section in data.sections {
  set page(paper: data.paper, margin: (x: 2cm, top: 1.8cm, bottom: 2cm), footer: context text(
    size: 9pt, fill: faint, [#section.tag #h(1fr) #counter(page).display()],
  ))
  pagebreak(weak: true)
  counter(page).update(1)
  if not section.is_key {
    block(below: 1.5em)[#data.words.name #blank(8cm) #h(1fr) #data.words.date #blank(4cm)]
  }
  block(below: 1.4em, width: 100%, stroke: (bottom: 0.8pt), inset: (bottom: 0.6em), grid(
    columns: (1fr, auto), column-gutter: 1em, align: bottom,
    text(size: 17pt, weight: "bold", section.title), section.tag,
  ))
  for (index, item) in section.exercises.enumerate() {
    let shown = if section.is_key { solution } else { exercise }
    block(breakable: false, width: 100%, inset: (left: indent), shown(index + 1, item))
  }
}
