// Time series: a run's own, or for each design point the mean and its confidence band.

section("series", "Time series", () => {
  const { all, cut, points: mostPoints } = data.series;
  if (all.length === 0) return null;

  function outline({ t, y }) {
    const values = t.map((x, i) => ({ x, y: y[i] }));
    // Sparse messages may be events, of which nothing holds in between, so the line only hints.
    const look = t.length > 200 ? { borderWidth: 1.25, pointRadius: 0 } : { borderWidth: 1.25, borderColor: `${colour(0)}66`, pointRadius: 2.25, pointBorderWidth: 0 };
    return [{ ...tinted(0), ...look, stepped: true, clip: 4, borderJoinStyle: "bevel", data: values }];
  }

  function band({ point, t, y, half, runs }) {
    const text = (i) => `${estimate({ mean: y[i], half: half[i] })} (${counted(runs[i], "run")})`;
    const along = (sign) => t.map((x, i) => ({ x, y: y[i] + sign * (half[i] ?? 0), text: text(i) }));
    const edge = { point, isEdge: true, borderWidth: 0, pointRadius: 0, pointHoverRadius: 0 };
    // Dashes tell lines apart without colour, and let one that coincides with another show through.
    const look = { ...tinted(point), borderDash: [[], [12, 4], [3, 5]][point % 3], order: -point, borderWidth: 2, pointRadius: 0, clip: 4 };
    return [
      { point, label: pointName(data.points[point]), ...look, data: along(0) },
      { ...edge, data: along(1), fill: "+1", backgroundColor: `${colour(point)}26` },
      { ...edge, data: along(-1) },
    ];
  }

  const hidden = new Set();
  const charts = html("div", { class: "grid" });
  const seriesCard = ({ name, unit, lines }) =>
    card(
      heading(name, unit),
      chart(name, () => ({
        datasets: lines.filter((line) => !hidden.has(line.point)).flatMap(data.kind === "run" ? outline : band),
        x: timeAxis(),
        y: data.kind === "run" ? {} : snugAxis,
        title: ({ x }) => moment(x),
      }), all.length <= 2 ? "tall" : ""),
    );
  const show = () => charts.replaceChildren(...all.map(seriesCard));
  show();

  function choice(point, i) {
    const onchange = () => {
      if (!hidden.delete(i)) hidden.add(i);
      show();
    };
    return html("label", {}, html("input", { type: "checkbox", checked: "", style: `accent-color: ${colour(i)}`, onchange }), ` ${pointName(point)}`);
  }

  const reduced = all.some(({ lines: [line] }) => line.messages > line.t.length);
  return [
    data.kind !== "run" && note("Means over the replications, with 95% bands. Each run holds a value until its next."),
    reduced && note("Long series are reduced to the least, greatest and last value in each short interval, so every peak shows."),
    cut && note(`The first ${all.length} series. Choose others with --port.`),
    data.points.length > mostPoints && note(`The first ${mostPoints} of ${data.points.length} design points.`),
    data.points.length > 1 && html("div", { class: "legend" }, data.points.slice(0, mostPoints).map(choice)),
    charts,
  ];
});
