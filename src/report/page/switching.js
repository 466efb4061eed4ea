// Switches of resolution, as the timeline and the map both show them.

const causes = { host: "host", model: "model", condition: "condition", release: "end of condition" };

const laneName = ({ cause, by, verdict }) =>
  `${causes[cause] ?? cause}${by === cause ? "" : `: ${by}`}${verdict === "done" ? "" : ` (${verdict})`}`;

function laneColour({ cause, verdict }) {
  if (verdict !== "done") return style(verdict === "refused" ? "bad" : "muted");
  return colour({ host: 5, model: 6, condition: 1, release: 2 }[cause] ?? 3);
}

/** "battalion → platoon, every 60 s → 1 s", of a row `[time, entity, lane, change, position]`. */
function changeOf(log, row) {
  const [fromLevel, level, fromPeriod, period] = log.changes[row[3]];
  const arrow = (from, to) => (from === to ? to : `${from} → ${to}`.trim());
  const every = (seconds) => (seconds ? duration(seconds) : "update");
  const pace = (fromPeriod || period) && `every ${arrow(every(fromPeriod), every(period))}`;
  return [arrow(fromLevel, level), pace].filter(Boolean).join(", ");
}

const isPlaced = (row) => row[4]?.length >= 2;
const causeOf = (log, row) => laneName({ ...log.lanes[row[2]], by: log.changes[row[3]][5] });
const reasonOf = (log, row) => log.changes[row[3]][4];

/** The map listens for this, to show a switch of the run that it names. */
const showSwitch = (log, row) => document.getElementById("map-stage").dispatchEvent(new CustomEvent("switch", { detail: { log, row } }));
