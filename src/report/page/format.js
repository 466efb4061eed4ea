// Numbers, times and design points as people read them.

function number(value, digits = 5) {
  if (value === null || value === undefined) return "null";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) return Number(value.toPrecision(digits)).toExponential();
  const precision = size >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits };
  return value.toLocaleString("en-US", precision);
}

const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "12.3 ± 0.4": the mean to the second digit of its interval's half-width. */
function estimate({ mean, half }) {
  if (!half || mean === null) return number(mean);
  const magnitude = (value) => Math.floor(Math.log10(Math.abs(value)));
  const digits = Math.min(Math.max(magnitude(mean) - magnitude(half) + 2, 1), 12);
  return `${number(mean, digits)} ± ${number(half, 2)}`;
}

/** The unit in which a span of time is best read. */
function timeUnit(span) {
  const units = [["d", 86400, 4], ["h", 3600, 6], ["s", 1, 1], ["ms", 1e-3, 1], ["µs", 1e-6, 1]];
  const [name, seconds] = units.find(([, size, least]) => span >= size * least) ?? ["s", 1];
  return { name, seconds };
}

function duration(seconds, span = seconds, digits = 5) {
  const unit = timeUnit(span);
  return `${number(seconds / unit.seconds, digits)} ${unit.name}`;
}

/** Times are shown as dates if the run has a start and lasts for days. */
const dated = data.run.start !== null && data.end >= 4 * 86400;

function moment(seconds) {
  if (!dated) return duration(seconds, data.end);
  const text = new Date((data.run.start + seconds) * 1000).toISOString();
  return data.end > 60 * 86400 || text.includes("T00:00") ? text.slice(0, 10) : text.slice(0, 16).replace("T", " ");
}

const plain = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
const factorOf = (point, name) => (Object.hasOwn(point.factors, name) ? plain(point.factors[name]) : "");
const factorNames = [...new Set(data.points.flatMap((point) => Object.keys(point.factors)))];
const levelsOf = (name) => [...new Set(data.points.map((point) => factorOf(point, name)))];
const varyingFactors = factorNames.filter((name) => levelsOf(name).length > 1);

const pointName = (point, names = varyingFactors) =>
  names.map((name) => `${name} = ${factorOf(point, name)}`).join(", ");
