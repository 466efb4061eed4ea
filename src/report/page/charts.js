// Charts, on Chart.js. Each is drawn when it comes near the window, so that a long page opens at once.

const undrawn = new Map();

function drawChart(canvas) {
  const configuration = undrawn.get(canvas);
  if (!undrawn.delete(canvas) || !canvas.isConnected) return;
  Chart.defaults.color = style("muted");
  Chart.defaults.borderColor = style("line");
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  new Chart(canvas, configuration());
}

/** A chart that stands alone, whatever the window's size: with its title, its legend and a background. */
function chartImage(title, configuration) {
  const canvas = html("canvas", { width: 880, height: 440 });
  const { options, plugins, data: { datasets } } = configuration;
  Object.assign(options, { responsive: false, devicePixelRatio: 2, layout: { padding: 16 } });
  options.plugins.title = { display: true, text: title, align: "start", color: style("ink"), font: { size: 15 }, padding: { bottom: 16 } };
  options.plugins.legend.display = datasets.filter((set) => set.label).length > 1;
  plugins.unshift({
    id: "background",
    beforeDraw({ ctx, width, height }) {
      ctx.fillStyle = style("card");
      ctx.fillRect(0, 0, width, height);
    },
  });
  new Chart(canvas, configuration);
  return canvas;
}

const nearWindow = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => drawChart(entry.target)),
  { rootMargin: "1200px" },
);
addEventListener("beforeprint", () => [...undrawn.keys()].forEach(drawChart));

/** Draws a whisker through each point that has `low` and `high`. */
const whiskers = {
  id: "whiskers",
  afterDatasetDraw({ ctx, scales, data: { datasets } }, { index, meta }) {
    ctx.save();
    ctx.strokeStyle = datasets[index].borderColor;
    ctx.lineWidth = 1.5;
    ctx.beginPath();
    datasets[index].data.forEach(({ low, high }, i) => {
      if (!(high > low)) return;
      const x = meta.data[i].x;
      const [bottom, top] = [low, high].map((value) => scales.y.getPixelForValue(value));
      for (const [x1, y1, x2, y2] of [[x, bottom, x, top], [x - 4, top, x + 4, top], [x - 4, bottom, x + 4, bottom]]) {
        ctx.moveTo(x1, y1);
        ctx.lineTo(x2, y2);
      }
    });
    ctx.stroke();
    ctx.restore();
  },
};

/** A chart's point for a mean with half the width of its interval. */
function withInterval(x, { mean, half }) {
  const ends = half ? { low: mean - half, high: mean + half } : {};
  return { x, y: mean, ...ends, text: estimate({ mean, half }) };
}

/** The colours of the dataset at `position`. */
const tinted = (position) => ({ borderColor: colour(position), backgroundColor: colour(position) });

function valueAxis(datasets) {
  const ends = datasets.flatMap((set) => set.data).filter((point) => point.high > point.low);
  return {
    suggestedMin: ends.length ? ends.reduce((least, point) => Math.min(least, point.low), Infinity) : undefined,
    suggestedMax: ends.length ? ends.reduce((most, point) => Math.max(most, point.high), -Infinity) : undefined,
    grid: { drawBorder: false },
    ticks: { maxTicksLimit: 7, callback: (value) => number(value, 10) },
  };
}

/**
 * A chart that screen readers know as `label`. `describe()` gives its `datasets` and its `x` axis, and may give
 * `type`, `y`, `plugins`, `legend`, `axis` and a `title` for tooltips. A point's `text` stands for its value.
 */
function chart(label, describe, classes = "") {
  const canvas = html("canvas", { role: "img", "aria-label": label });
  const configuration = () => {
    const { type = "line", datasets, x, y, plugins = [], legend = false, axis = "x", title } = describe();
    const callbacks = {
      title: ([item]) => item && (title ? title(item.raw) : item.label),
      label: ({ dataset, raw }) => (dataset.label ? `${dataset.label}: ` : "") + (raw.text ?? number(raw.y)),
    };
    return {
      type,
      data: { datasets },
      plugins: [whiskers, ...plugins],
      options: {
        animation: false,
        maintainAspectRatio: false,
        interaction: { mode: "nearest", axis, intersect: false },
        scales: { x, y: { ...valueAxis(datasets), ...y } },
        plugins: {
          legend: { display: legend, position: "bottom", labels: { usePointStyle: true, boxWidth: 7, boxHeight: 7, filter: (item) => item.text, sort: (a, b) => a.datasetIndex - b.datasetIndex } },
          tooltip: { callbacks, filter: (item) => !item.dataset.isEdge },
        },
      },
    };
  };
  undrawn.set(canvas, configuration);
  nearWindow.observe(canvas);
  const title = () => canvas.closest(".card").querySelector("h3").textContent;
  return html("div", { class: `plot ${classes}` }, canvas, saveButton(label, () => chartImage(title(), configuration())));
}

/** Ends where the data do, so that a band just past a round number adds no empty strip. */
const snugAxis = {
  bounds: "data",
  afterBuildTicks(scale) {
    const step = roundStep((scale.max - scale.min) / 7);
    const first = Math.ceil(scale.min / step);
    scale.ticks = Array.from({ length: Math.floor(scale.max / step) - first + 1 }, (_, i) => ({ value: (first + i) * step + 0 }));
  },
};

const axisTitle = (text) => ({ display: Boolean(text), text });
const categoryAxis = (labels, name) => ({ type: "category", labels, offset: true, grid: { display: false }, title: axisTitle(name) });

/** Logarithmic if the values are positive and span a wide range. */
function numberAxis(values, name) {
  const { low, high } = extent(values);
  const ticks = { maxRotation: 0, callback: (value) => number(value, 4) };
  if (!(low > 0 && high > 20 * low)) return { type: "linear", title: axisTitle(name), ticks: { ...ticks, maxTicksLimit: 8 } };
  const firstDigits = high > 1e4 * low ? /^1e/ : /^[125]e/;
  const afterBuildTicks = (scale) => (scale.ticks = scale.ticks.filter(({ value }) => firstDigits.test(Number(value.toPrecision(3)).toExponential())));
  return { type: "logarithmic", title: axisTitle(name), ticks, afterBuildTicks };
}

/** The first days of years or months, or midnights, of which about six fall in the run. */
function dateTicks() {
  const days = data.end / 86400;
  const months = days < 100 ? 0 : [1, 2, 3, 6, 12, 24, 60, 120, 240, 600].find((count) => days / 30.4 / count <= 7);
  const date = new Date(Math.floor(data.run.start / 86400) * 86400e3);
  if (months) date.setUTCMonth(0, 1);
  const ticks = [];
  for (let time = -1; time <= data.end; ) {
    time = date.getTime() / 1000 - data.run.start;
    const label = date.toISOString().slice(0, months >= 12 ? 4 : months ? 7 : 10);
    if (time >= 0 && time <= data.end) ticks.push({ value: time, label });
    if (months) date.setUTCMonth(date.getUTCMonth() + months);
    else date.setUTCDate(date.getUTCDate() + Math.ceil(days / 5));
  }
  return ticks;
}

/** An axis in seconds over the whole run. */
function timeAxis() {
  const axis = { type: "linear", min: 0, max: data.end || 1, ticks: { maxRotation: 0 } };
  const unit = timeUnit(data.end);
  const step = roundStep(axis.max / unit.seconds / 7) * unit.seconds;
  const ticks = dated
    ? dateTicks()
    : Array.from({ length: Math.floor(axis.max / step + 1e-9) + 1 }, (_, i) => ({ value: i * step, label: moment(i * step) }));
  axis.afterBuildTicks = (scale) => (scale.ticks = ticks.map(({ value }) => ({ value })));
  axis.ticks.callback = (value) => ticks.find((tick) => tick.value === value)?.label;
  return axis;
}

/** The least of 1, 2 or 5 times a power of ten that is at least `size`. */
function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= size * (1 - 1e-9));
}
