// The page of choose-k. The data: title, reason, and rows [{topics, perplexity, npmi, stability, recommended}].

const rows = [...data.rows].sort((a, b) => a.topics - b.topics);
const pick = rows.find((row) => row.recommended);
const measures = [
  { key: "perplexity", title: say("perplexity"), digits: 1, note: say("perplexity_note") },
  { key: "npmi", title: say("npmi"), digits: 3, note: say("npmi_note") },
  { key: "stability", title: say("stability"), digits: 3, note: say("stability_note") },
];

function measureFigure({ key, title, digits, note }) {
  const x = rows.map((row) => row.topics);
  const trace = {
    mode: "lines+markers", x,
    y: rows.map((row) => row[key]),
    hovertext: rows.map((row) => `<b>K = ${row.topics}</b><br>${title} ${decimal(row[key], digits)}`),
    line: { color: ACCENT, width: 2 },
    marker: { size: rows.map((row) => (row === pick ? 13 : 8)), color: rows.map((row) => (row === pick ? PICK : ACCENT)), opacity: 1 },
  };
  const marks = {
    shapes: [{ type: "line", layer: "below", x0: pick.topics, x1: pick.topics, yref: "paper", y0: 0, y1: 1, line: { color: PICK, width: 1, dash: "dot" } }],
    annotations: [{ text: `K = ${pick.topics}`, x: pick.topics, yref: "paper", y: 1, yanchor: "bottom", showarrow: false, font: { color: PICK } }],
  };
  const layout = {
    height: printing ? 170 : 300,
    margin: { l: 8, r: 16, t: 24, b: 8 },
    xaxis: axis({ title: { text: say("topic_count"), font: { size: FONT_SIZE, color: MUTED } }, tickformat: "d", showgrid: false, showline: true, linecolor: RULE }),
    yaxis: axis({ nticks: 6, exponentformat: "none" }),
    ...marks,
  };
  return { name: title.toLowerCase(), note, traces: [trace], layout };
}

byId("title").textContent = data.title;
byId("reason").textContent = data.reason;
for (const measure of measures) chart(byId("measures"), measure.title, () => measureFigure(measure));
byId("candidates").append(table(
  [say("topic_count"), ...measures.map(({ title }) => title)],
  rows.map((row) => [
    [`${row.topics}`, row === pick && el("span", { className: "recommended" }, say("recommended"))],
    ...measures.map(({ key, digits }) => decimal(row[key], digits)),
  ]),
));
drawCharts();
