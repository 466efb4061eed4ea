// The coupling scheme: simulators in columns along the flow of messages, with their linked ports.

section("coupling", "Coupling", () => {
  if (!data.run.coupling) return null;
  const { simulators, links } = data.run.coupling;
  const size = { head: 48, row: 20, gap: 120, lane: 18, margin: 50 };
  const mostDrawn = 40;
  const shortened = (text) => ([...text].length > 26 ? `${[...text].slice(0, 25).join("")}…` : text);
  const ruler = document.createElement("canvas").getContext("2d");

  function widthOf(texts, font) {
    ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
    return Math.max(0, ...texts.map((text) => ruler.measureText(shortened(text)).width));
  }

  function makeBox({ name, step }) {
    const settings = data.run.scenario?.simulators?.[name] ?? {};
    const detail = [settings.model ?? settings.kind, step && `step ${step}`].filter(Boolean).map(plain).join(", ");
    const inputs = [...new Set(links.filter((link) => link.to === name).map((link) => link.input))];
    const outputs = [...new Set(links.filter((link) => link.from === name).map((link) => link.output))];
    const ports = widthOf(inputs, "12px") + widthOf(outputs, "12px") + 24;
    const width = Math.max(90, widthOf([name], "600 14px"), widthOf([detail], "11px"), ports) + 24;
    return { name, detail, inputs, outputs, width, height: size.head + size.row * Math.max(inputs.length, outputs.length) + 6 };
  }

  /** Puts each box one column right of those that feed it. A search from the sources tells which links go back. */
  function assignColumns(boxes) {
    const order = [];
    const seen = new Set();
    const visit = (box) => {
      if (seen.has(box)) return;
      seen.add(box);
      links.filter((link) => link.from === box.name).forEach((link) => visit(boxes.get(link.to)));
      order.unshift(box);
    };
    [...boxes.values()].sort((a, b) => Math.sign(a.inputs.length) - Math.sign(b.inputs.length)).forEach(visit);
    const columns = [];
    for (const box of order) {
      const feeders = links.filter((link) => link.to === box.name).map((link) => boxes.get(link.from).column ?? -1);
      box.column = Math.max(-1, ...feeders) + 1;
      (columns[box.column] ??= []).unshift(box);
    }
    return columns;
  }

  function place(columns) {
    const heightOf = (column) => column.reduce((sum, box) => sum + box.height + 24, -24);
    const height = Math.max(...columns.map(heightOf));
    let x = size.margin;
    for (const column of columns) {
      const width = Math.max(...column.map((box) => box.width));
      let y = (height - heightOf(column)) / 2 + 8;
      for (const box of column) {
        Object.assign(box, { x, y, width });
        y += box.height + 24;
      }
      x += width + size.gap;
    }
    return { width: x - size.gap + size.margin, height: height + 16 };
  }

  const rowOf = (box, position) => box.y + size.head + size.row * (position + 0.5);
  const text = (x, y, content, attributes = {}) => svg("text", { x, y, ...attributes }, shortened(content), svg("title", {}, content));

  function drawBox(box) {
    const { x, y, width, height } = box;
    return svg(
      "g",
      {},
      svg("rect", { x, y, width, height, rx: 8 }),
      text(x + 12, y + 22, box.name, { class: "name" }),
      text(x + 12, y + 38, box.detail, { class: "minor" }),
      box.inputs.map((port, i) => text(x + 12, rowOf(box, i) + 4, port)),
      box.outputs.map((port, i) => text(x + width - 12, rowOf(box, i) + 4, port, { "text-anchor": "end" })),
    );
  }

  const linkName = (link) => [`${link.from}.${link.output}`, `${link.to}.${link.input}`];

  /** A link to the next column curves across the gap. Any other takes a lane of its own below the boxes. */
  function drawLink(link, boxes, lanes) {
    const [from, to] = [boxes.get(link.from), boxes.get(link.to)];
    const [x1, y1] = [from.x + from.width, rowOf(from, from.outputs.indexOf(link.output))];
    const [x2, y2] = [to.x - 7, rowOf(to, to.inputs.indexOf(link.input))];
    const middle = (x1 + x2) / 2;
    let path = `M${x1},${y1}C${middle},${y1} ${middle},${y2} ${x2},${y2}`;
    let labelAt = (y1 + y2) / 2;
    if (to.column !== from.column + 1) {
      const out = 14 + (lanes.count % 5) * 6;
      const turn = to.column > from.column ? 6 : -6;
      labelAt = lanes.top + size.lane * ++lanes.count;
      path = `M${x1},${y1}h${out - 6}q6,0 6,6V${labelAt - 6}q0,6 ${turn},6H${x2 - out - turn}q${turn},0 ${turn},-6V${y2 + 6}q0,-6 6,-6H${x2}`;
    }
    return [
      svg("path", { class: "link", d: path }, svg("title", {}, linkName(link).join(" → "))),
      svg("path", { class: "head", d: `M${x2},${y2 - 4}l7,4l-7,4z` }),
      link.delay && text(middle, labelAt - 4, link.delay, { class: "minor", "text-anchor": "middle" }),
    ];
  }

  function diagram() {
    const boxes = new Map(simulators.map((simulator) => [simulator.name, makeBox(simulator)]));
    const { width, height: top } = place(assignColumns(boxes));
    const lanes = { top, count: 0 };
    const lines = links.map((link) => drawLink(link, boxes, lanes));
    const height = top + size.lane * lanes.count + 8;
    // It shrinks to fit the page, but only so far that it stays readable.
    const frame = { class: "diagram", viewBox: `0 0 ${width} ${height}`, width, style: `min-width: ${width * 0.7}px` };
    return card(html("div", { style: "overflow-x: auto" }, svg("svg", frame, lines, [...boxes.values()].map(drawBox))));
  }

  const mostRows = 2000;
  const ports = simulators.flatMap(({ name, inputs, outputs }) => [
    ...inputs.map((port) => [`${name}.${port.name}`, "input", port.type]),
    ...outputs.map((port) => [`${name}.${port.name}`, "output", port.type]),
  ]);
  const list = (noun, header, rows) =>
    rows.length > 0 &&
    folded(counted(rows.length, noun), rows.length > mostRows && note(`The first ${number(mostRows)}.`), table(header, rows.slice(0, mostRows)));
  return [
    simulators.length > mostDrawn || links.length > 10 * mostDrawn
      ? note("The scheme is too large to draw here. `simweft graph` writes it for Graphviz.")
      : simulators.length > 0 && diagram(),
    list("link", ["From", "To", "Delay"], links.map((link) => [...linkName(link), link.delay])),
    list("port", ["Port", "Direction", "Type"], ports),
  ];
});
