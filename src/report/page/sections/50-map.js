// Replays the entities of each port whose records have `id`, `x` and `y`.

section("map", "Map", () => {
  if (data.maps.length === 0) return null;

  /** Where an entity is, between its fixes `[time, x, y, strength]`; null before the first. */
  function stateAt({ fixes }, time) {
    let [last, past] = [-1, fixes.length];
    while (past - last > 1) {
      const middle = (last + past) >> 1;
      if (fixes[middle][0] <= time) last = middle;
      else past = middle;
    }
    if (last < 0) return null;
    const [from, to] = [fixes[last], fixes[past] ?? fixes[last]];
    const share = to[0] > from[0] ? (time - from[0]) / (to[0] - from[0]) : 0;
    return { last, x: from[1] + share * (to[1] - from[1]), y: from[2] + share * (to[2] - from[2]), strength: from[3] };
  }

  function paintGrid(context, view, { width, height }, unit) {
    const step = roundStep(90 / view.scale);
    context.strokeStyle = style("line");
    context.fillStyle = style("muted");
    for (let i = 0, x = Math.ceil(view.left / step); i * step * view.scale < width; i++) {
      context.stroke(new Path2D(`M${view.x((x + i) * step)},0V${height}`));
      context.fillText(`${number((x + i) * step + 0, 9)} ${unit}`, view.x((x + i) * step) + 4, height - 6);
    }
    for (let i = 0, y = Math.ceil((view.bottom + 24 / view.scale) / step); i * step * view.scale < height; i++) {
      context.stroke(new Path2D(`M0,${view.y((y + i) * step)}H${width}`));
      context.fillText(`${number((y + i) * step + 0, 9)} ${unit}`, 6, view.y((y + i) * step) - 4);
    }
  }

  function paintTrail(context, view, track, state) {
    context.globalAlpha = 0.3;
    context.beginPath();
    for (const [, x, y] of track.fixes.slice(0, state.last + 1)) context.lineTo(view.x(x), view.y(y));
    context.lineTo(view.x(state.x), view.y(state.y));
    context.stroke();
  }

  /** A disc whose area follows the strength, or a cross once that is gone. */
  function paintEntity(context, x, y, strength, radius) {
    context.globalAlpha = 0.85;
    if (strength !== null && strength <= 0) return context.stroke(new Path2D(`M${x - 4},${y - 4}l8,8m0,-8l-8,8`));
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  }

  function paintLabel(context, { x, y, text }, width) {
    const size = context.measureText(text).width + 12;
    const left = Math.max(0, Math.min(x + 10, width - size));
    context.fillStyle = style("ink");
    context.fillRect(left, y - 30, size, 22);
    context.fillStyle = style("card");
    context.fillText(text, left + 6, y - 15);
  }

  function replay({ port, unit, run, tracks, cut }) {
    const sides = [...new Set(tracks.map((track) => track.side))].sort();
    const named = (side) => ["red", "blue", "green"].includes(side.toLowerCase());
    const offset = sides.some(named) ? 3 : 0;
    const colours = new Map(sides.map((side, i) => [side, named(side) ? style(side.toLowerCase()) : colour(i + offset)]));
    const fixes = tracks.flatMap((track) => track.fixes);
    const strongest = fixes.reduce((most, fix) => Math.max(most, fix[3] ?? 0), 0);
    const fit = viewport(fixes.map(([, x, y]) => [x, y]));
    const largest = tracks.length > 1000 ? 3 : tracks.length > 200 ? 6 : 11;
    const legend = html("div", { class: "legend" });

    function paint(context, frame) {
      const view = fit(frame.width, frame.height);
      paintGrid(context, view, frame, unit);
      const totals = new Map(sides.map((side) => [side, 0]));
      let nearest = { distance: 16 };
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
        const distance = frame.pointer ? Math.hypot(x - frame.pointer.x, y - frame.pointer.y) : Infinity;
        if (distance < nearest.distance) nearest = { distance, x, y, text: strength === null ? track.id : `${track.id}: ${number(strength)}` };
      }
      context.globalAlpha = 1;
      if (nearest.text) paintLabel(context, nearest, frame.width);
      const entry = (side) => html("span", {}, swatch(colours.get(side)), `${side || (strongest ? "strength" : "entities")}: ${number(totals.get(side))}`);
      legend.replaceChildren(...sides.slice(0, 20).map(entry));
    }

    return [
      heading(port, `run ${run}`),
      legend,
      ...player(`The entities of ${port}`, paint),
      note(cut && `The first ${number(tracks.length)} entities. `, strongest > 0 && "Areas and totals show strength. ", "Point at an entity for its name."),
    ];
  }

  const stage = card(replay(data.maps[0]));
  const names = data.maps.map((map) => [pointName(data.points[map.point]), map.port].filter(Boolean).join(": "));
  return [menu("Show", names, (i) => stage.replaceChildren(...replay(data.maps[i]))), stage];
});
