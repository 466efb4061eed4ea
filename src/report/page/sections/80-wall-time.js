// Where the wall time went.

section("wall-time", "Wall time", () => {
  const { total, simulators } = data.wall;
  if (simulators.length === 0 || total === 0) return null;
  const sum = (shares) => shares.reduce((seconds, share) => seconds + share.seconds, 0);
  const sorted = [...simulators].sort((a, b) => b.seconds - a.seconds);
  const shares = sorted.slice(0, 15);
  const others = sorted.slice(15);
  if (others.length) shares.push({ name: html("i", {}, counted(others.length, "other")), seconds: sum(others) });
  // Simulators that work at the same time can add up to more than the whole.
  const rest = total - sum(simulators);
  if (rest > 0) shares.push({ name: html("i", {}, "bus, measures and recording"), seconds: rest });

  const whole = sum(shares);
  const rows = shares.map(({ name, seconds }) => [
    name,
    duration(seconds, seconds, 3),
    `${((100 * seconds) / whole).toFixed(1)}%`,
    html("div", { class: "bar", style: `width: ${(100 * seconds) / whole}%` }),
  ]);
  return [
    note(`${duration(total, total, 3)} in all${data.kind === "run" ? "" : ", added up over the runs"}, without starting the simulators.`),
    card(table(["Simulator", "Time", "Share", ""], rows, (i) => i === 1 || i === 2)),
  ];
});
