// Every switch of resolution: a lane on the timeline for each cause, and a list.

section("switches", "Resolution", () => {
  if (data.switches.length === 0) return null;
  const pageRows = 200;
  const countOf = (lanes) => lanes.flatMap((lane) => lane.counts).reduce((sum, [, count]) => sum + count, 0);

  function timeline({ lanes }) {
    const labels = lanes.map(laneName);
    const most = extent(lanes.flatMap((lane) => lane.counts.map(([, count]) => count))).high;
    const describe = () => ({
      datasets: lanes.map((lane, i) => ({
        borderColor: laneColour(lane),
        backgroundColor: `${laneColour(lane)}80`,
        showLine: false,
        clip: false,
        pointStyle: lane.verdict === "refused" ? "crossRot" : "circle",
        borderWidth: lane.verdict === "refused" ? 2 : 1,
        pointRadius: lane.counts.map(([, count]) => 4 + 7 * Math.sqrt((count - 1) / most)),
        data: lane.counts.map(([x, count]) => ({ x, y: labels[i], text: `${labels[i]}: ${number(count)}` })),
      })),
      x: timeAxis(),
      y: { type: "category", labels, offset: true, ticks: { autoSkip: false } },
      axis: "xy",
      title: ({ x }) => `About ${moment(x)}`,
    });
    const plot = chart("Switches by cause", describe);
    plot.style.height = `${lanes.length * 2.2 + 3}rem`;
    return plot;
  }

  function list(log) {
    const holder = html("div");
    const cells = (row) => [
      isPlaced(row) ? html("button", { class: "jump", title: "Show on the map", onclick: () => showSwitch(log, row) }, moment(row[0])) : moment(row[0]),
      row[1],
      changeOf(log, row),
      [swatch(laneColour(log.lanes[row[2]])), causeOf(log, row)],
      reasonOf(log, row),
    ];
    function show(wanted, count) {
      const rows = log.listed.filter((row) => row[1].includes(wanted) || causeOf(log, row).includes(wanted));
      const more = html("button", { onclick: () => show(wanted, count * 5) }, `Show more of the ${number(rows.length)}`);
      holder.replaceChildren(table(["Time", "Entity", "Change", "Cause", "Why refused"], rows.slice(0, count).map(cells)), rows.length > count ? more : "");
    }
    show("", pageRows);
    const oninput = (event) => show(event.target.value, pageRows);
    return [html("input", { type: "search", placeholder: "Entity or cause", "aria-label": "Entity or cause", oninput }), holder];
  }

  function content(log) {
    const total = (verdict) => countOf(log.lanes.filter((lane) => lane.verdict === verdict));
    const cut = log.listed.length < countOf(log.lanes);
    return [
      card(heading("Switches", `run ${log.run}: ${number(total("done"))} done, ${number(total("refused"))} refused, ${number(total("unchanged"))} without effect`), timeline(log)),
      card(list(log), cut && note(`The timeline counts all switches, and this list and the map hold ${number(log.listed.length)}. \`simweft export --port entities.switches\` gives them all.`)),
    ];
  }

  const stage = html("div", { class: "stack" }, content(data.switches[0]));
  const names = data.switches.map((log) => pointName(data.points[log.point]));
  return [menu("Show", names, (i) => stage.replaceChildren(...content(data.switches[i]))), stage];
});
