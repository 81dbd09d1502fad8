// Topic shares by group and over time.

// Told apart with the common kinds of colour blindness too.
const SERIES = [ACCENT, PICK, "#2a9d8f", "#c99700"];

const series = (breakdown, key, topic) => breakdown[key].map((row) => row[topics.indexOf(topic)]);

function weightedMean(breakdown, values) {
  const total = breakdown.documents.reduce((sum, documents) => sum + documents, 0);
  return values.reduce((sum, value, i) => sum + value * breakdown.documents[i], 0) / total;
}

function mostVarying(breakdown) {
  const variance = (topic) => {
    const shares = series(breakdown, "share", topic);
    const mean = weightedMean(breakdown, shares);
    return weightedMean(breakdown, shares.map((share) => (share - mean) ** 2));
  };
  return topics.map((topic) => [variance(topic), topic]).sort((a, b) => b[0] - a[0]).map(([, topic]) => topic);
}

function estimates(breakdown, topic) {
  const [share, low, high] = ["share", "low", "high"].map((key) => series(breakdown, key, topic));
  const hovertext = breakdown.groups.map((group, i) =>
    `<b>${plain(numberedName(topic))}</b><br>${say("group_size", { group: plain(group), count: count(breakdown.documents[i]) })}` +
    `<br>${say("estimate", { share: percent(share[i]), low: percent(low[i]), high: percent(high[i]) })}`);
  return { share, low, high, hovertext };
}

function periodAxis(periods, width, options) {
  const labelWidth = Math.min(120, Math.max(...periods.map(textWidth)));
  const needed = Math.ceil((periods.length * (labelWidth + 24)) / width);
  // Divisors and multiples of 12 label the same months or quarters each year.
  const step = [1, 2, 3, 4, 6, 12, 24].find((candidate) => candidate >= needed) ?? needed;
  return nameAxis(periods, 120, { range: [-0.5, periods.length - 0.5], tickangle: 0, ticks: "outside", tickcolor: MUTED, ...options }, step);
}

function timeFigure(breakdown, shown, width) {
  const traces = shown.flatMap(({ topic, color }) => {
    const { share, low, high, hovertext } = estimates(breakdown, topic);
    const edge = { mode: "lines", line: { width: 0 }, showlegend: false };
    const name = plain(shorten(numberedName(topic), 200));
    return [
      { ...edge, y: low },
      { ...edge, y: high, fill: "tonexty", fillcolor: `${color}2b` },
      { mode: "lines+markers", y: share, name, hovertext, line: { color, width: 2 }, marker: { size: 4 } },
    ];
  });
  const legend = { ...LEGEND, traceorder: "normal" };
  const xaxis = periodAxis(breakdown.groups, width - 60);
  return { traces, layout: { height: printing ? 260 : 200 + 50 * shown.length, showlegend: true, legend, xaxis, yaxis: shareAxis() } };
}

// One panel for each topic, side by side and on one scale.
function groupFigure(breakdown, shown, width) {
  const yaxis = rowAxis(breakdown.groups, width / 4, { showgrid: true });
  const height = 64 + (printing ? 15 : 24) * breakdown.groups.length;
  const layout = { height, margin: { l: 8, r: 8, t: 32, b: 8 }, yaxis, annotations: [] };
  const largest = Math.max(...shown.flatMap(({ topic }) => series(breakdown, "high", topic)));
  const traces = shown.map(({ topic, color }, i) => {
    const { share, low, high, hovertext } = estimates(breakdown, topic);
    const [id, left] = [i ? i + 1 : "", i / shown.length];
    const domain = [left, left + 1 / shown.length - 0.03];
    layout[`xaxis${id}`] = shareAxis({ domain, range: [-0.03 * largest, 1.04 * largest], nticks: 5, zeroline: true, zerolinecolor: MUTED });
    layout.annotations.push({
      text: plain(shorten(numberedName(topic), (0.68 * width) / shown.length)),
      font: { color }, showarrow: false, xref: "paper", x: left, xanchor: "left", yref: "paper", y: 1, yanchor: "bottom", yshift: 4,
    });
    const whiskers = { array: high.map((value, g) => value - share[g]), arrayminus: low.map((value, g) => share[g] - value) };
    return { mode: "markers", xaxis: `x${id}`, x: share, hovertext, marker: { color, size: 8 }, error_x: { ...whiskers, color, width: 0 } };
  });
  return { traces, layout };
}

function sharesFigure(breakdown, shown, width) {
  const name = say("shares_file", { numbers: shown.map(({ topic }) => topic.number).join(" "), column: breakdown.column });
  // One period makes neither a line nor a band.
  const figure = breakdown.over_time && breakdown.groups.length > 1 ? timeFigure : groupFigure;
  return { name, note: say("intervals"), ...figure(breakdown, shown, width) };
}

function heatmapFigure(breakdown, width) {
  const { groups } = breakdown;
  const z = topics.map((topic) => {
    const shares = series(breakdown, "share", topic);
    const mean = weightedMean(breakdown, shares);
    return shares.map((share) => Math.log2(Math.max(share / mean, 1e-3)));
  });
  const labelWidth = Math.min(210, width / 4);
  const cellsWidth = width - labelWidth - 90;
  const columnWidth = cellsWidth / groups.length;
  const groupWidth = Math.min(140, Math.max(...groups.map(textWidth)));
  const slant = groupWidth + 6 < columnWidth ? 0 : columnWidth > 40 ? 30 : 60;
  const xaxis = breakdown.over_time
    ? periodAxis(groups, cellsWidth, { side: "top" })
    : nameAxis(groups, 140, { side: "top", ticks: "", tickangle: -slant, tickfont: { size: Math.min(12, 0.8 * columnWidth) } });
  const headroom = 40 + (breakdown.over_time ? 0 : groupWidth * Math.sin((slant * Math.PI) / 180));
  const rowHeight = printing ? Math.min(14, (PAPER.height - headroom) / topics.length) : 18;
  // Rows too thin to be named on paper get a name at intervals.
  const nameEvery = Math.ceil(8 / rowHeight);
  const cells = {
    type: "heatmap", z, zmin: -2, zmax: 2, xgap: 1, ygap: 1,
    hovertext: topics.map((topic) => estimates(breakdown, topic).hovertext),
    colorscale: [[0, "#e3cba5"], [0.5, "#f8f8f6"], [0.75, "#8fb0d6"], [1, ACCENT]],
    colorbar: {
      tickvals: [-2, -1, 0, 1, 2], ticktext: ["×¼", "×½", "×1", "×2", "×4"],
      thickness: 8, lenmode: "pixels", len: 130, y: 1, yanchor: "top", ypad: 0, outlinewidth: 0,
    },
  };
  const tickfont = { size: Math.min(FONT_SIZE, 0.75 * rowHeight * nameEvery) };
  const yaxis = rowAxis(topics.map((topic) => topicName(topic)), labelWidth - 24, { ticks: "", tickfont }, nameEvery);
  // The number goes last, so that the numbers line up beside the cells.
  yaxis.ticktext = yaxis.ticktext.map((name, i) => `${name}  <b>${topics[i * nameEvery].number}</b>`);
  return {
    name: say("all_topics_by", { column: breakdown.column }),
    note: say("heatmap_note"),
    traces: [cells],
    layout: { height: headroom + Math.max(130, rowHeight * topics.length), xaxis, yaxis },
  };
}

function addBreakdown(breakdown) {
  const block = byId("shares").appendChild(el("div", { className: "breakdown" }));
  const start = mostVarying(breakdown).slice(0, 3);
  const pickers = SERIES.slice(0, topics.length).map((color, i) => {
    const options = [...(i ? [new Option(say("no_topic"), "")] : []), ...topicOptions(topics)];
    const picker = el("select", { lang: "ja", ariaLabel: say("topic_to_compare", { number: i + 1 }), style: `--series: ${color}` }, options);
    picker.value = start[i]?.number ?? "";
    return picker;
  });
  const shown = () => pickers.map(({ value }, i) => ({ topic: topicNumbered.get(Number(value)), color: SERIES[i] })).filter(({ topic }) => topic);
  const draw = chart(block, phrase("topics_compared_by", { column: ja(breakdown.column) }), (width) => sharesFigure(breakdown, shown(), width));
  block.querySelector("figcaption").after(el("div", { className: "controls compare", onchange: draw }, pickers));
  chart(block, phrase("all_topics_by", { column: ja(breakdown.column) }), (width) => heatmapFigure(breakdown, width), (point) => openTopic(topics[point.y].number));
}
