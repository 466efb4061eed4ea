// A search's answer, and the path by which it came there.

section("search", "Search", () => {
  const { answer } = data;
  if (data.kind !== "search" || !answer) return null;
  const { path, unit } = answer;
  const amount = (value) => `${number(value, 4)} ${unit}`.trim();
  const found = answer.value !== null;
  const values = path.map((step) => step.value);
  const cases = [...new Set(path.map((step) => step.case ?? ""))];
  const spread = (step) => ({ mean: step.mean, half: step.high === null ? null : step.high - step.mean });
  const name = unit ? `${answer.vary} (${unit})` : answer.vary;
  const varied = numberAxis(values, name);

  /** Shades the answer's interval along an axis, and with `x` also draws the target. */
  const marks = (axis) => ({
    id: "marks",
    beforeDatasetsDraw({ ctx, scales, chartArea: { left, right, top, bottom } }) {
      ctx.save();
      if (found) {
        const [from, to] = [answer.low, answer.high].map((value) => scales[axis].getPixelForValue(value));
        const size = Math.max(Math.abs(to - from), 2);
        ctx.fillStyle = `${style("good")}44`;
        if (axis === "x") ctx.fillRect(from, top, size, bottom - top);
        else ctx.fillRect(left, to, right - left, size);
      }
      if (axis === "x") {
        const y = scales.y.getPixelForValue(answer.threshold);
        ctx.strokeStyle = style("bad");
        ctx.setLineDash([6, 4]);
        ctx.stroke(new Path2D(`M${left},${y}H${right}`));
      }
      ctx.restore();
    },
  });

  const byCase = (toPoint, look) =>
    cases.map((label, i) => ({
      label,
      ...tinted(i),
      ...look,
      data: path.flatMap((step, position) => ((step.case ?? "") === label ? [toPoint(step, position)] : [])),
    }));
  const ends = path.flatMap((step) => [step.low, step.mean, step.high]).filter((end) => end !== null);
  const response = () => ({
    datasets: byCase((step) => withInterval(step.value, spread(step)), { showLine: false, pointRadius: 3.5 }),
    x: varied,
    y: { suggestedMin: Math.min(answer.threshold, ...ends), suggestedMax: Math.max(answer.threshold, ...ends), grace: "5%" },
    plugins: [marks("x")],
    legend: cases.length > 1,
    title: ({ x }) => amount(x),
  });
  const steps = () => ({
    datasets: byCase((step, i) => ({ x: i + 1, y: step.value, text: amount(step.value) }), { borderWidth: 1.5 }),
    x: { type: "linear", title: axisTitle("step"), ticks: { precision: 0 } },
    y: varied,
    plugins: [marks("y")],
    title: ({ x }) => `Step ${x}`,
  });

  const rows = path.map((step, i) => [i + 1, step.case ?? "", amount(step.value), estimate(spread(step)), step.n]);
  return [
    html("p", {}, answer.verdict),
    html(
      "div",
      { class: "grid tiles" },
      tile("Target", answer.target),
      found && tile(answer.vary, number(answer.value, 4), unit),
      found && tile("95% interval", `${number(answer.low, 3)} to ${number(answer.high, 3)}`, unit),
      tile("Runs", number(answer.runs)),
    ),
    grid([
      card(heading(answer.measure, "the dashed line is the target"), chart(`${answer.measure} by ${name}`, response, "tall")),
      card(heading("Path", "the band is the answer's interval"), chart(`${name} by step`, steps, "tall")),
    ]),
    folded("Steps", table(["Step", cases.length > 1 ? "Case" : "", answer.vary, answer.measure, "Runs"], rows, (i) => i > 1)),
  ];
});
