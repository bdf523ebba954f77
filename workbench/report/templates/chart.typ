// One chart by itself.
#import "/charts.typ": *

#show: sheet.with(
  title: data.chart.title,
  header: brief(data.case),
  footer: [#data.log#if data.synthetic [ · Synthetic writing]],
)
#set page(height: auto) if data.one_sheet

= #brief(data.chart.title, most: 200)
#chart-body(data.chart)
