// Replays the entities of each port whose records have `id`, `x` and `y`, with the switches of their resolution.

section("map", "Map", () => {
  const unmapped = data.switches.filter(({ run, listed }) => listed.some(isPlaced) && !data.maps.some((map) => map.run === run));
  const maps = [...data.maps, ...unmapped.map(({ point, run }) => ({ point, run, port: "entities.switches", unit: "", tracks: [] }))];
  if (maps.length === 0) return null;

  // A request that was refused out of hand has no position, so it takes the last that is known of its entity.
  for (const { run, tracks } of data.maps) {
    const fixesById = new Map(tracks.map(({ id, fixes }) => [id, fixes]));
    for (const row of data.switches.find((log) => log.run === run)?.listed ?? []) {
      const fixes = fixesById.get(row[1]);
      if (fixes && !isPlaced(row)) row[4] = fixes[lastUntil(fixes, row[0])]?.slice(1, 3);
    }
  }

  /** Where an entity is, between its fixes `[time, x, y, strength, gone]`; null while it is not on the map. */
  function stateAt({ fixes }, time) {
    const last = lastUntil(fixes, time);
    if (last < 0 || fixes[last][4]) return null;
    const [from, to] = [fixes[last], fixes[last + 1] ?? fixes[last]];
    const share = to[0] > from[0] ? (time - from[0]) / (to[0] - from[0]) : 0;
    return { last, x: from[1] + share * (to[1] - from[1]), y: from[2] + share * (to[2] - from[2]), strength: from[3] };
  }

  function paintGrid(context, view, { width, height }, unit) {
    const step = roundStep(90 / view.scale);
    const label = (value) => (unit === "m" && step >= 1000 ? `${number(value / 1000 + 0, 9)} km` : `${number(value + 0, 9)} ${unit}`);
    context.strokeStyle = style("line");
    context.fillStyle = style("muted");
    for (let i = 0, x = Math.ceil(view.left / step); i * step * view.scale < width; i++) {
      context.stroke(new Path2D(`M${view.x((x + i) * step)},0V${height}`));
      context.fillText(label((x + i) * step), view.x((x + i) * step) + 4, height - 6);
    }
    for (let i = 0, y = Math.ceil((view.bottom + 24 / view.scale) / step); i * step * view.scale < height; i++) {
      context.stroke(new Path2D(`M0,${view.y((y + i) * step)}H${width}`));
      context.fillText(label((y + i) * step), 6, view.y((y + i) * step) - 4);
    }
  }

  function paintTrail(context, view, { fixes }, state) {
    context.globalAlpha = 0.25;
    context.beginPath();
    context.moveTo(view.x(state.x), view.y(state.y));
    for (let i = state.last; i >= 0 && !fixes[i][4]; i--) context.lineTo(view.x(fixes[i][1]), view.y(fixes[i][2]));
    context.stroke();
  }

  const cross = (x, y, size) => new Path2D(`M${x - size},${y - size}l${2 * size},${2 * size}m0,${-2 * size}l${-2 * size},${2 * size}`);

  /** A disc whose area follows the strength, or a cross once that is gone. */
  function paintEntity(context, x, y, strength, radius) {
    context.globalAlpha = 0.85;
    if (strength !== null && strength <= 0) context.stroke(cross(x, y, 3));
    else paintDisc(context, x, y, radius);
  }

  /** A diamond where each switch so far took place, crossed out if it was refused. A new one is large, and shrinks. */
  function paintSwitches(context, view, log, time, pointed) {
    const colours = log.lanes.map(laneColour);
    for (const row of log.listed.slice(0, lastUntil(log.listed, time) + 1).filter(isPlaced)) {
      const lane = log.lanes[row[2]];
      const fresh = Math.max(0, 1 - (time - row[0]) / (data.end / 25 || 1));
      const [x, y, size] = [view.x(row[4][0]), view.y(row[4][1]), 5 + 9 * fresh];
      context.globalAlpha = 0.45 + 0.55 * fresh;
      context.strokeStyle = colours[row[2]];
      context.stroke(new Path2D(`M${x - size},${y}l${size},${-size}l${size},${size}l${-size},${size}z`));
      if (lane.verdict === "refused") context.stroke(cross(x, y, size));
      pointed.offer(x, y, () => [`${row[1]} at ${moment(row[0])}`, changeOf(log, row), causeOf(log, row), reasonOf(log, row)].filter(Boolean));
    }
  }

  function replay({ port, unit, run, tracks, cut }) {
    const log = data.switches.find((other) => other.run === run) ?? { lanes: [], listed: [] };
    const sides = [...new Set(tracks.map((track) => track.side))].sort();
    const named = (side) => ["red", "blue", "green"].includes(side.toLowerCase());
    const offset = sides.some(named) ? 3 : 0;
    const colours = new Map(sides.map((side, i) => [side, named(side) ? style(side.toLowerCase()) : colour(i + offset)]));
    const fixes = tracks.flatMap((track) => track.fixes);
    const strongest = fixes.reduce((most, fix) => Math.max(most, fix[3] ?? 0), 0);
    const fit = viewport([...fixes.map(([, x, y]) => [x, y]), ...log.listed.filter(isPlaced).map((row) => row[4])]);
    const [across, up] = [1, 2].map((i) => extent(fixes.map((fix) => fix[i]))).map(({ low, high }) => high - low);
    const spacing = Math.max(Math.sqrt((across * up) / tracks.length), (across + up) / tracks.length) || Infinity;
    const legend = html("div", { class: "legend" });

    function paint(context, frame) {
      const view = fit(frame);
      paintGrid(context, view, frame, unit);
      const largest = Math.min(Math.max(0.4 * spacing * view.scale, 5), 11);
      const totals = new Map(sides.map((side) => [side, 0]));
      const pointed = pointedAt(frame);
      context.lineWidth = 1.5;
      for (const track of tracks) {
        const state = stateAt(track, frame.time);
        if (!state) continue;
        const { strength } = state;
        const [x, y] = [view.x(state.x), view.y(state.y)];
        totals.set(track.side, totals.get(track.side) + (strongest ? strength : 1));
        context.fillStyle = context.strokeStyle = colours.get(track.side);
        if (tracks.length <= 500) paintTrail(context, view, track, state);
        paintEntity(context, x, y, strength, Math.max(largest * (strength === null ? 0.5 : Math.sqrt(strength / strongest)), 2));
        pointed.offer(x, y, () => [strength === null ? track.id : `${track.id}: ${number(strength)}`]);
      }
      paintSwitches(context, view, log, frame.time, pointed);
      pointed.paint(context);
      const entry = (side) => html("span", {}, swatch(colours.get(side)), `${side || (strongest ? "strength" : "entities")}: ${number(totals.get(side))}`);
      const key = (lane) => html("span", {}, html("span", { class: "swatch diamond", style: `color: ${laneColour(lane)}` }), laneName(lane));
      legend.replaceChildren(...sides.slice(0, 20).map(entry), ...log.lanes.slice(0, 20).map(key));
    }

    const marks = log.lanes.flatMap((lane) => lane.counts.map(([time]) => ({ time, fill: laneColour(lane) })));
    const { nodes, seek } = player(`The entities of ${port}`, paint, { marks });
    const hints = [cut && `The first ${number(tracks.length)} entities. `, strongest > 0 && "Areas and totals show strength. "];
    stage.replaceChildren(heading(port, `run ${run}`), legend, ...nodes, note(hints, marks.length > 0 && "Diamonds are switches of resolution. ", "Point at a mark for its name."));
    return seek;
  }

  const stage = card();
  const names = maps.map((map) => [pointName(data.points[map.point]), map.port].filter(Boolean).join(": "));
  const chooser = menu("Show", names, (i) => replay(maps[i]));
  replay(maps[0]);

  function onswitch({ detail: { log, row } }) {
    const position = maps.findIndex((map) => map.run === log.run);
    if (chooser) chooser.lastChild.selectedIndex = position;
    replay(maps[position])(row[0]);
    stage.scrollIntoView({ block: "center" });
  }
  return [chooser, filled(stage, { id: "map-stage", onswitch }, [])];
});
