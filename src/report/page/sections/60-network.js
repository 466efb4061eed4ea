// Replays a component network: its growth, its links and its components' attributes.

section("network", "Network", () => {
  if (data.networks.length === 0) return null;
  const lives = ({ born, removed }, time) => born <= time && (removed === null || time < removed);
  const valueAt = (readings = [], time) => readings[lastUntil(readings, time)]?.[1] ?? null;
  const shown = (value) => (typeof value === "number" ? number(value) : plain(value));
  const ramp = (share) => `oklch(${(0.42 + 0.4 * share).toFixed(2)} 0.14 ${Math.round(295 - 200 * share)})`;

  /** Objects in place of the compact lists. A network without places is laid out from all the links it ever has. */
  function unpack(network) {
    const nodes = network.nodes.map(([id, type, parent, born, removed, places, attributes]) => ({ id, type, parent, born, removed, places, attributes: new Map(attributes), children: [] }));
    for (const node of nodes) {
      node.parent = nodes[node.parent];
      node.generation = node.parent ? node.parent.generation + 1 : 0;
      node.parent?.children.push(node);
    }
    const edges = network.edges.map(([from, to, kind, born, removed]) => ({ from: nodes[from], to: nodes[to], kind, born, removed }));
    const spots = new Set(nodes.map((node) => String(node.places.at(-1)?.[1] ?? "")));
    const placed = !spots.has("") && spots.size > nodes.length / 2;
    if (!placed) {
      layOut(nodes.length, network.edges).forEach((place, i) => (nodes[i].places = [[0, place]]));
    } else if (network.geographic) {
      const { low, high } = extent(nodes.map((node) => node.places[0][1][1]));
      for (const [, place] of nodes.flatMap((node) => node.places)) place[0] *= Math.cos(((low + high) * Math.PI) / 360);
    }
    return { nodes, edges, placed };
  }

  /** Colours for the values that `valuesOf(node)` lists: a ramp for numbers, and the palette for anything else. */
  function colouring(name, nodes, valuesOf, valueOf) {
    const values = [...new Set(nodes.flatMap(valuesOf))].filter((value) => value !== null);
    const muted = style("line");
    if (values.every((value) => typeof value === "number")) {
      const { low, high } = extent(values);
      const bar = html("span", { class: "ramp", style: `background: linear-gradient(90deg, ${[0, 0.25, 0.5, 0.75, 1].map(ramp)})` });
      const fill = (value) => (value === null ? muted : ramp((value - low) / (high - low || 1)));
      return { name, valueOf, fill, key: [html("span", {}, number(low, 3), bar, number(high, 3))] };
    }
    const fills = new Map(values.slice(0, 10).map((value, i) => [value, value === false ? muted : colour(i)]));
    return { name, valueOf, fill: (value) => fills.get(value) ?? muted, key: [...fills].map(([value, fill]) => html("span", {}, swatch(fill), plain(value))) };
  }

  /** The names of what can be shown in colour, each with a function that prepares it. */
  function colourings({ types, attributes }, nodes) {
    const fixed = (name, valueOf) => [name, () => colouring(name, nodes, (node) => [valueOf(node)], valueOf)];
    const changing = (name, i) => {
      const valuesOf = (node) => (node.attributes.get(i) ?? []).map(([, value]) => value);
      return [name, () => colouring(name, nodes, valuesOf, (node, time) => valueAt(node.attributes.get(i), time))];
    };
    return [fixed("type", (node) => types[node.type]), ...(nodes.some((node) => node.parent) ? [fixed("ancestors", (node) => node.generation)] : []), ...attributes.map(changing)];
  }

  const steps = (label, position, readings, end = data.end) => ({
    label,
    ...tinted(position),
    stepped: true,
    borderWidth: 1.75,
    pointRadius: 0,
    data: [...readings, [end, readings.at(-1)[1]]].map(([x, y]) => ({ x, y: y === null ? null : Number(y) })),
  });
  const overTime = (label, datasets, y) => chart(label, () => ({ datasets: datasets(), x: timeAxis(), y, legend: datasets().length > 1, title: ({ x }) => moment(x) }));

  function growthCards({ name, types, kinds, components, links }) {
    const growth = (title, names, counts) =>
      counts.some((readings) => readings.length > 1) &&
      card(heading(title), overTime(`${title} of ${name}`, () => counts.map((readings, i) => steps(names[i], i, readings)), { beginAtZero: true }));
    return grid([growth("Components", types, components), growth("Links", kinds.map(([kind]) => kind), links)].filter(Boolean));
  }

  /** One component's lineage, and its attributes over time. */
  function portrait({ types, attributes }, node, select) {
    const relative = (other) => [html("button", { class: "jump", onclick: () => select(other) }, other.id), " "];
    const histories = [...node.attributes].map(([i, readings]) => ({ name: attributes[i], readings }));
    const isCurve = ({ readings }) => readings.length > 1 && readings.every(([, value]) => typeof value !== "string");
    const story = ({ name, readings }) => [name, readings.slice(0, 8).map(([time, value], i) => (i ? `${shown(value)} from ${moment(time)}` : shown(value))).join(", ") + (readings.length > 8 ? ", …" : "")];
    const curve = ({ name, readings }) => card(heading(`${name} of ${node.id}`), overTime(`${name} of ${node.id}`, () => [steps("", 0, readings, node.removed ?? data.end)]));
    const about = facts([
      ["Born", moment(node.born)],
      ...(node.removed === null ? [] : [["Removed", moment(node.removed)]]),
      ...(node.parent ? [["Parent", relative(node.parent)]] : []),
      ...(node.children.length ? [[counted(node.children.length, "clone"), node.children.slice(0, 20).map(relative)]] : []),
      ...histories.filter((history) => !isCurve(history)).map(story),
    ]);
    return [card(heading(node.id, types[node.type]), about), grid(histories.filter(isCurve).map(curve)) || ""];
  }

  function paintEdges(context, { kinds }, edges, time, radius) {
    const paths = kinds.map(() => new Path2D());
    for (const edge of edges) {
      if (!lives(edge, time) || !edge.from.at || !edge.to.at) continue;
      const [[x1, y1], [x2, y2], path] = [edge.from.at, edge.to.at, paths[edge.kind]];
      path.moveTo(x1, y1);
      path.lineTo(x2, y2);
      const length = Math.hypot(x2 - x1, y2 - y1);
      if (!kinds[edge.kind][1] || edges.length > 2000 || length < 4 * radius) continue;
      const [dx, dy] = [(x2 - x1) / length, (y2 - y1) / length];
      const [x, y] = [x2 - dx * (radius + 1), y2 - dy * (radius + 1)];
      path.moveTo(x - 6 * dx - 3 * dy, y - 6 * dy + 3 * dx);
      path.lineTo(x, y);
      path.lineTo(x - 6 * dx + 3 * dy, y - 6 * dy - 3 * dx);
    }
    context.globalAlpha = edges.length > 5000 ? 0.25 : 0.6;
    paths.forEach((path, kind) => {
      context.strokeStyle = linkColour(kind);
      context.stroke(path);
    });
    context.globalAlpha = 1;
  }

  const linkColour = (kind) => (kind === 0 ? style("muted") : colour(kind + 2));

  /** Rings a component, and traces its descent. */
  function paintSelection(context, node, radius) {
    context.strokeStyle = style("ink");
    context.lineWidth = 2;
    context.beginPath();
    for (let above = node; above?.at; above = above.parent) context.lineTo(...above.at);
    context.stroke();
    context.beginPath();
    context.arc(...node.at, radius + 3, 0, 2 * Math.PI);
    context.stroke();
  }

  function replay(network) {
    const { nodes, edges, placed } = (network.unpacked ??= unpack(network));
    const fit = viewport(nodes.flatMap((node) => node.places.map(([, place]) => place)));
    const choices = colourings(network, nodes);
    const [key, tally, details] = [html("div", { class: "legend" }), html("div", { class: "legend" }), html("div", { class: "stack" })];
    let [colours, selected, underPointer] = [null, null, null];

    function paint(context, frame) {
      const { time } = frame;
      const view = fit(frame);
      const radius = Math.max(1.2, Math.min(8, ((placed ? 90 : 50) * frame.camera.zoom) / Math.sqrt(nodes.length)));
      for (const node of nodes) {
        const [x, y] = valueAt(node.places, time) ?? node.places[0][1];
        node.at = lives(node, time) ? [view.x(x), view.y(y)] : null;
      }
      paintEdges(context, network, edges, time, radius);
      const pointed = pointedAt(frame);
      for (const node of nodes.filter(({ at }) => at)) {
        const value = colours.valueOf(node, time);
        context.fillStyle = colours.fill(value);
        paintDisc(context, ...node.at, radius);
        pointed.offer(...node.at, () => [node.id, `${colours.name}: ${shown(value)}`], node);
      }
      if (selected?.at) paintSelection(context, selected, radius);
      underPointer = pointed.paint(context);
      const entry = (mark, name, readings) => html("span", {}, mark, `${name}: ${number(valueAt(readings, time) ?? 0)}`);
      const dash = (kind) => html("span", { class: "swatch dash", style: `background: ${linkColour(kind)}` });
      tally.replaceChildren(...network.types.map((type, i) => entry(null, type, network.components[i])), ...network.kinds.map(([kind], i) => entry(dash(i), `${kind} links`, network.links[i])));
    }

    const { nodes: screen, repaint, canvas } = player(`The network ${network.name}`, paint, { start: 1 });
    function colourBy(choice) {
      colours = choices[choice][1]();
      key.replaceChildren(...colours.key);
      repaint();
    }
    function select(node) {
      if (!node) return;
      selected = node;
      details.replaceChildren(...portrait(network, node, select));
      repaint();
    }
    canvas.addEventListener("click", () => select(underPointer));

    // One type in one colour says nothing, so it opens on the first attribute that changes, or else on the ancestors.
    const changing = network.attributes.findIndex((_, i) => nodes.some((node) => node.attributes.get(i)?.length > 1));
    const first = network.types.length > 1 ? 0 : choices.length - network.attributes.length + changing;
    colourBy(first);
    const oninput = (event) => select(nodes.find((node) => node.id === event.target.value));
    const finder = html("input", { type: "search", placeholder: "Component's id", "aria-label": "Component's id", oninput });
    const hints = [network.cut && "The picture holds the first part of this network, and the counts all of it. ", !placed && "Places follow from the links. "];
    return [
      card(
        heading(network.name, `run ${network.run}`),
        html("div", { class: "controls" }, menu("Colour by", choices.map(([name]) => name), colourBy, first), key, finder),
        screen,
        tally,
        note(hints, "Click a component for its lineage and its attributes over time."),
      ),
      details,
      growthCards(network) || "",
    ];
  }

  const stage = html("div", { class: "stack" }, replay(data.networks[0]));
  const names = data.networks.map(({ point, name }) => [pointName(data.points[point]), name].filter(Boolean).join(": "));
  return [menu("Show", names, (i) => stage.replaceChildren(...replay(data.networks[i]))), stage];
});
