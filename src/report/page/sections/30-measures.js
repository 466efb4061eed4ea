// A run's measures, or their means and intervals at each design point.

section("measures", "Measures", () => {
  const { points, measures } = data;
  if (measures.length === 0) return null;
  const single = measures.filter((measure) => measure.groups[0].name === "");
  const grouped = measures.filter((measure) => measure.groups[0].name !== "");
  const mostLines = 10;
  const titleOf = ({ name, unit }) => (unit ? `${name} (${unit})` : name);

  /** An estimate, and how many finished runs gave no value. */
  function cell(sample, point) {
    const nulls = data.kind === "run" ? 0 : point.finished - sample.n;
    return [estimate(sample), nulls > 0 && sample.n > 0 && html("small", {}, ` (${nulls} null)`)];
  }

  function groupCard({ name, unit, groups, cut }) {
    const labels = groups.map((group) => group.name.slice(1, -1));
    const shown = points.slice(0, mostLines);
    const describe = () => ({
      type: shown.length * groups.length <= 60 ? "bar" : "line",
      datasets: shown.map((point, i) => ({
        label: pointName(point),
        ...tinted(i),
        ...(shown.length * groups.length <= 60 ? { backgroundColor: `${colour(i)}99`, maxBarThickness: 48 } : {}),
        borderWidth: 1.5,
        pointRadius: groups.length > 100 ? 0 : 2,
        data: groups.map((group, g) => withInterval(labels[g], group.points[i])),
      })),
      x: { ...categoryAxis(labels), ticks: { maxTicksLimit: 12, maxRotation: 0 } },
      legend: shown.length > 1,
    });
    const rows = groups.map((group, g) => [labels[g], ...points.map((point, i) => cell(group.points[i], point))]);
    const values = table(["Group", ...points.map((point) => pointName(point) || name)], rows, (i) => i > 0);
    return card(
      heading(name, unit),
      chart(name, describe),
      cut && note(`The first ${number(groups.length)} groups. \`simweft export --measures\` gives them all.`),
      points.length > mostLines && note(`The chart shows the first ${mostLines} design points.`),
      html("details", {}, html("summary", {}, html("small", {}, "Values")), values),
    );
  }

  /** Levels go on a scale if they are many or a search's, and all numbers in one unit. */
  function factorAxis(factor) {
    const levels = levelsOf(factor);
    // A date, a time of day or a version only begins with a number.
    const amount = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![-+.:/\d])\s*(.*)$/i;
    const units = new Set(levels.map((level) => amount.exec(level)?.[1]));
    if ((levels.length <= 8 && data.kind !== "search") || units.size > 1 || units.has(undefined)) {
      return { axis: categoryAxis(levels, factor), place: (level) => level };
    }
    const [unit] = units;
    return { axis: numberAxis(levels.map(parseFloat), unit ? `${factor} (${unit})` : factor), place: parseFloat };
  }

  /** A line for each combination of the other factors, or plain points if those are too many. */
  function effectCard({ name, unit, groups: [{ points: samples }] }, factor) {
    const { axis, place } = factorAxis(factor);
    const others = varyingFactors.filter((other) => other !== factor);
    const names = [...new Set(points.map((point) => pointName(point, others)))];
    const crossed = names.length <= mostLines && names.length < points.length;
    const line = (label, position) => {
      const members = points.flatMap((point, i) => (!crossed || pointName(point, others) === label ? [i] : []));
      const values = members.map((i) => ({ ...withInterval(place(factorOf(points[i], factor)), samples[i]), point: points[i] }));
      if (axis.type !== "category") values.sort((a, b) => a.x - b.x);
      return { label, ...tinted(position), data: values, showLine: crossed, borderWidth: 1.5, pointRadius: 4 };
    };
    const describe = () => ({
      datasets: (crossed ? names : [""]).map(line),
      x: axis,
      y: { grace: "5%" },
      legend: crossed && names.length > 1,
      title: ({ point }) => pointName(point, crossed ? [factor] : varyingFactors),
    });
    return card(heading(name, unit), chart(`${name} by ${factor}`, describe));
  }

  function comparison() {
    const factors = [...varyingFactors].sort((a, b) => levelsOf(b).length - levelsOf(a).length);
    const charts = html("div", { class: "grid" });
    const show = (i) => charts.replaceChildren(...single.map((measure) => effectCard(measure, factors[i])));
    show(0);
    const rows = points.map((point, i) => [
      ...factorNames.map((name) => factorOf(point, name)),
      point.finished === point.runs ? point.runs : html("span", { class: "bad" }, `${point.finished} of ${point.runs}`),
      ...single.map((measure) => cell(measure.groups[0].points[i], point)),
    ]);
    const header = [...factorNames, "Runs", ...single.map(titleOf)];
    return [card(table(header, rows, (i) => i >= factorNames.length)), differences(), menu("Plot against", factors, show), charts];
  }

  /** Points share their seeds, so these intervals are narrower than those of the means suggest. */
  function differences() {
    const pairs = data.answer?.differences ?? [];
    const difference = ({ mean = null, low = null, high = null } = {}) => {
      const text = (mean > 0 ? "+" : "") + estimate({ mean, half: high === null ? null : high - mean });
      return low !== null && (low > 0 || high < 0) ? html("strong", {}, text) : text;
    };
    const [only] = varyingFactors.length === 1 ? varyingFactors : [];
    const nameOf = (position) => (only ? factorOf : pointName)(data.answer.points[position], only);
    const rows = pairs.map(({ point, baseline, measures: values }) => [
      nameOf(point),
      nameOf(baseline),
      ...single.map(({ name }) => difference(values[name])),
    ]);
    const title = heading("Paired differences", "bold where the 95% interval excludes 0");
    return pairs.length > 0 && card(title, table([only ?? "Design point", "Minus", ...single.map(titleOf)], rows, (i) => i > 1));
  }

  const tiles = () =>
    html(
      "div",
      { class: "grid tiles" },
      single.map(({ name, unit, groups: [{ points: [sample] }] }) => tile(name, cell(sample, points[0]), sample.n > 0 && unit)),
    );
  return [
    data.kind !== "run" && note("Means over the replications, with 95% Student's t intervals."),
    single.length > 0 && (varyingFactors.length > 0 ? comparison() : tiles()),
    grid(grouped.map(groupCard)),
  ];
});
