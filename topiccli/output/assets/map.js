// The map of topics. It is laid out in pixels, so that circles and labels can be kept clear of each other.

const LABEL_HEIGHT = 18;
const MAP_PADDING = 12;

// Gives each topic a box that holds its circle and, as far as there is room, a label below it.
function mapNodes(width, height) {
  const scale = (key, size) => {
    const values = topics.map((topic) => topic[key]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return (topic) => size * (high > low ? 0.07 + (0.86 * (topic[key] - low)) / (high - low) : 0.5);
  };
  const [x, y] = [scale("x", width), scale("y", height)];
  const bySize = [...topics].sort((a, b) => b.share - a.share);
  const largestRadius = Math.min(44, Math.sqrt((bySize[0].share * 0.07 * width * height) / Math.PI));
  const nodes = bySize.map((topic) => {
    const radius = Math.max(10, largestRadius * Math.sqrt(topic.share / bySize[0].share));
    // A small offset gives topics that coincide, or lie in a line, a direction in which to part.
    const [dx, dy] = [4 * Math.cos(topic.number), 4 * Math.sin(topic.number)];
    return { topic, radius, label: "", x: x(topic) + dx, y: y(topic) + dy, w: 2 * radius + 4, h: 2 * radius + 4 };
  });
  // Boxes that cover more than this part of the map could be parted only by scrambling it.
  let room = 0.45 * width * height - nodes.reduce((sum, node) => sum + node.w * node.h, 0);
  for (const node of nodes) {
    const label = shorten(topicName(node.topic, 2), 130);
    const [w, h] = [Math.max(node.w, textWidth(label) + 12), node.h + LABEL_HEIGHT];
    room -= w * h - node.w * node.h;
    if (room < 0) break;
    Object.assign(node, { label, w, h });
  }
  return nodes;
}

// Pushes overlapping boxes apart along the axis on which they overlap least.
function separate(nodes, width, height) {
  for (let round = 0, moved = true; moved && round < 400; round++) {
    moved = false;
    nodes.forEach((a, i) => {
      for (const b of nodes.slice(i + 1)) {
        const overlapX = (a.w + b.w) / 2 - Math.abs(a.x - b.x);
        const overlapY = (a.h + b.h) / 2 - Math.abs(a.y - b.y);
        if (overlapX <= 0 || overlapY <= 0) continue;
        // Every tenth round takes the other axis, which frees a row or column wedged between two edges.
        const sideways = (overlapX < overlapY) !== (round % 10 === 9);
        const [key, overlap] = sideways ? ["x", overlapX] : ["y", overlapY];
        const push = (a[key] < b[key] ? -1 : 1) * Math.min(overlap / 2 + 0.5, 12);
        a[key] += push;
        b[key] -= push;
        moved = true;
      }
      a.x = Math.min(Math.max(a.x, a.w / 2), width - a.w / 2);
      a.y = Math.min(Math.max(a.y, a.h / 2), height - a.h / 2);
    });
  }
}

function mapFigure(outerWidth) {
  const width = outerWidth - 2 * MAP_PADDING;
  const height = Math.min(780, 260 + topics.length * (printing ? 11 : 7));
  const nodes = mapNodes(width, height);
  separate(nodes, width, height);
  const centres = new Map(nodes.map(({ topic, x, y, label }) => [topic.number, { x, y: label ? y + LABEL_HEIGHT / 2 : y }]));
  const measure = byId("link-measure").value;
  const links = [...new Set(topics.flatMap((topic) => closestLinks(topic, measure, 1)))];
  const path = (key) => links.flatMap((link) => [...link.topics.map((number) => centres.get(number)[key]), null]);
  const isChosen = (node) => !printing && node.topic === chosen;
  const x = nodes.map((node) => node.x);
  const y = nodes.map((node) => centres.get(node.topic.number).y);
  const lines = { mode: "lines", x: path("x"), y: path("y"), line: { color: "#c3cbd7", width: 1 } };
  const circles = {
    mode: "markers+text", x, y,
    customdata: nodes.map(({ topic }) => topic.number),
    text: nodes.map(({ topic }) => `${topic.number}`),
    textfont: { size: 11, weight: 700, color: nodes.map((node) => (isChosen(node) ? "white" : INK)) },
    hovertext: nodes.map(({ topic }) =>
      `<b>${plain(numberedName(topic))}</b><br>${plain(topTerms(topic, 0, 8).join("、"))}<br>` +
      say("of_these_documents", { share: percent(topic.share) })),
    marker: {
      size: nodes.map((node) => 2 * node.radius),
      color: nodes.map((node) => (isChosen(node) ? PICK : TINT)),
      opacity: 1,
      line: { color: "white", width: 1.5 },
    },
  };
  const labels = {
    mode: "text", x,
    y: nodes.map((node, i) => y[i] - node.radius - LABEL_HEIGHT / 2),
    text: nodes.map((node) => plain(node.label)),
  };
  const note = measure === "together" ? say("linked_by_documents") : say("linked_by_terms");
  return {
    name: say("map_file"),
    note: printing ? note : say("click_a_topic", { note }),
    traces: [lines, circles, labels],
    layout: {
      height: height + 2 * MAP_PADDING,
      plot_bgcolor: theme("wash"),
      margin: { l: 0, r: 0, t: 0, b: 0 },
      xaxis: axis({ visible: false, range: [-MAP_PADDING, width + MAP_PADDING] }),
      yaxis: axis({ visible: false, range: [-MAP_PADDING, height + MAP_PADDING] }),
    },
  };
}
