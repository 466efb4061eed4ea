// What the report is about, and what went wrong.

section("overview", null, () => {
  const { run, points, failures, kind } = data;
  const total = (key) => points.reduce((sum, point) => sum + point[key], 0);
  const unfinished = total("runs") - total("finished");
  const title = { run: `Run ${run.run}`, study: "Study", search: "Search" }[kind];
  let status = run.status;
  if (kind !== "run") status = data.answer === null ? "not concluded" : unfinished ? "incomplete" : "finished";
  document.title = `${run.name}: ${title}`;

  const about =
    kind === "run"
      ? [
          ["Simulated", run.time === run.until ? duration(run.until) : `${duration(run.time, run.until)} of ${duration(run.until)}`],
          ["Recorded", counted(data.messages.total, "message")],
          ["Undelivered", number(run.undelivered)],
          ["Replication", run.replication],
          ["Digest", html("code", {}, run.digest)],
          ...factorNames.map((name) => [name, factorOf(points[0], name)]),
        ]
      : [
          ["Design points", number(points.length)],
          ["Runs", number(total("runs"))],
          ["Each simulates", duration(run.until)],
        ];
  about.push(["Seed", run.seed], ["Made", run.created.slice(0, 16).replace("T", " ") + " UTC"]);

  const alert = (...content) => html("div", { class: "card alert", role: "alert" }, content);
  const rows = failures.map((f) => [f.run, pointName(points[f.point]), f.replication, f.status, f.cause]);
  return [
    html("h1", {}, run.name),
    html("div", {}, `${title} `, html("span", { class: status === "finished" ? "status finished" : "status" }, status)),
    facts(about),
    unfinished > 0 &&
      (kind === "run"
        ? alert(heading("This run did not finish, so its measures cover only a part of it"), failures[0].cause)
        : alert(
            heading(`${counted(unfinished, "run")} did not finish. The means and bands below are of the others.`),
            table(["Run", "Design point", "Replication", "Status", "Cause"], rows),
          )),
  ];
});
