// The frame around every plotly chart: house style, caption, saving, resizing and printing.

const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const [INK, MUTED, RULE, ACCENT, TINT, PICK, FONT] = ["ink", "muted", "rule", "accent", "tint", "pick", "japanese"].map(theme);
const FONT_SIZE = 12;
const PAPER = { width: 680, height: 860 }; // What a chart may fill on A4 and on Letter.
const charts = [];
let printing = false;

// plotly reads its labels as HTML, and control characters would spoil a saved SVG.
function plain(text) {
  return text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`).replace(/[\x00-\x1f]/g, " ");
}

const ruler = Object.assign(el("canvas").getContext("2d"), { font: `${FONT_SIZE}px ${FONT}` });
const textWidth = (text) => ruler.measureText(text).width;

function shorten(text, width) {
  if (textWidth(text) <= width) return text;
  const characters = [...text].slice(0, 80);
  while (characters.length > 1 && textWidth(`${characters.join("")}…`) > width) characters.pop();
  return `${characters.join("")}…`;
}

function axis(options) {
  return { fixedrange: true, zeroline: false, automargin: true, gridcolor: RULE, tickfont: { color: MUTED }, ...options };
}

// Names stand at 0, 1, 2… because plotly would read "202401" as a number and merge names that are cut alike.
function nameAxis(names, width, options, step = 1) {
  const tickvals = [...names.keys()].filter((i) => i % step === 0);
  const ticktext = tickvals.map((i) => plain(shorten(names[i], width)));
  return axis({ tickvals, ticktext, showgrid: false, ticklabelstandoff: 6, tickfont: { color: INK }, ...options });
}

const rowAxis = (names, width, options, step) => nameAxis(names, width, { range: [names.length - 0.5, -0.5], ...options }, step);
const shareAxis = (options) => axis({ tickformat: ".2~%", rangemode: "tozero", nticks: 6, ...options });
const LEGEND = { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemclick: false, itemdoubleclick: false };

// Adds a chart to `parent` and returns the function that draws it. `figure(width)` gives its traces, its layout,
// a note for the caption and a name for the saved file. `onClick` gets the clicked plotly point.
function chart(parent, title, figure, onClick) {
  const plot = el("div", { className: "plot", lang: "ja" });
  const caption = el("p", { className: "note" });
  let filename;
  const saver = (format) => {
    const options = () => ({ format, filename, width: null, height: null, scale: format === "png" ? 3 : 1 });
    return el("button", { onclick: () => Plotly.downloadImage(plot, options()) }, format.toUpperCase());
  };
  const save = el("div", { className: "save" }, say("save"), saver("svg"), saver("png"));
  parent.append(el("figure", {}, el("figcaption", {}, el("h3", {}, title), save, caption), plot));

  function draw() {
    const width = printing ? PAPER.width : plot.clientWidth;
    if (!width) return;
    const { traces, layout, note, name } = figure(width);
    const isNew = !filename;
    filename = name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
    caption.textContent = note;
    const style = {
      width,
      font: { family: FONT, size: FONT_SIZE, color: INK },
      margin: { l: 8, r: 16, t: 8, b: 8 },
      hoverlabel: { bgcolor: INK, bordercolor: INK, align: "left", font: { family: FONT, color: "white" } },
      hovermode: "closest",
      dragmode: false,
      showlegend: false,
    };
    plot.style.height = `${layout.height}px`;
    const hoverable = traces.map((trace) => ({ hoverinfo: trace.hovertext ? "text" : "skip", ...trace }));
    Plotly.react(plot, hoverable, { ...style, ...layout }, { displayModeBar: false });
    if (isNew && onClick) plot.on("plotly_click", (event) => onClick(event.points[0]));
  }
  charts.push(draw);
  return draw;
}

const drawCharts = () => charts.forEach((draw) => draw());

let resizeTimer;
addEventListener("resize", () => {
  clearTimeout(resizeTimer);
  resizeTimer = setTimeout(drawCharts, 150);
});
// Charts are laid out again for paper, since scaling them down would make their labels unreadable.
for (const type of ["beforeprint", "afterprint"]) {
  addEventListener(type, () => {
    printing = type === "beforeprint";
    drawCharts();
  });
}
