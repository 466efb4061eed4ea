// Replays on a canvas.

/**
 * A canvas with a play button and a slider over the run's time, which can be zoomed and dragged.
 * `paint(context, frame)` draws one frame in CSS pixels. `frame` has `width`, `height`, `time`, `camera` and
 * `pointer`, which is the mouse's place or null. `marks` are `{time, fill}` on the timeline, and `start` is the share
 * of the run at which it opens. Returns `{nodes, seek(time), repaint(), canvas}`.
 */
function player(label, paint, { marks = [], start = 0 } = {}) {
  const replaySeconds = 20;
  const canvas = html("canvas", { class: "stage", role: "img", "aria-label": label });
  const slider = html("input", { type: "range", min: 0, max: 1, step: 0.001, value: start, "aria-label": "Time" });
  const clock = html("output");
  const button = html("button", {}, "Play");
  const camera = { zoom: 1, x: 0, y: 0 };
  let time = start * data.end;
  let pointer = null;
  let request = 0;

  function repaint() {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (width === 0) return;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `12px ${getComputedStyle(canvas).fontFamily}`;
    context.fillStyle = style("page");
    context.fillRect(0, 0, width, height);
    clock.textContent = moment(time);
    paint(context, { width, height, time, pointer, camera });
  }

  function show(shown) {
    time = shown;
    slider.value = time / (data.end || 1);
    repaint();
  }

  function pause() {
    cancelAnimationFrame(request);
    request = 0;
    button.textContent = "Play";
  }

  function seek(shown) {
    pause();
    show(shown);
  }

  function play() {
    const from = Number(slider.value) % 1;
    const began = performance.now();
    const advance = () => {
      const share = Math.min(from + (performance.now() - began) / 1000 / replaySeconds, 1);
      show(share * data.end);
      if (share < 1 && canvas.isConnected) request = requestAnimationFrame(advance);
      else pause();
    };
    button.textContent = "Pause";
    advance();
  }

  /** Zooms about a point, which is measured from the canvas's centre. */
  function zoom(factor, x = 0, y = 0) {
    const zoomed = Math.min(Math.max(camera.zoom * factor, 1), 4096);
    const ratio = zoomed / camera.zoom;
    Object.assign(camera, zoomed === 1 ? { x: 0, y: 0 } : { x: x + (camera.x - x) * ratio, y: y + (camera.y - y) * ratio });
    camera.zoom = zoomed;
    repaint();
  }

  const zoomAt = (event, factor) => zoom(factor, event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2);

  function point(event) {
    const place = event.type === "pointerleave" ? null : { x: event.offsetX, y: event.offsetY };
    if (event.buttons === 1 && place && pointer && camera.zoom > 1) {
      camera.x += place.x - pointer.x;
      camera.y += place.y - pointer.y;
    }
    pointer = place;
    if (!request) repaint();
  }

  // The plain wheel is left to scroll the page. A pinch on a touchpad comes as the wheel with Ctrl.
  function turnWheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomAt(event, 2 ** -Math.max(-0.5, Math.min(event.deltaY / 100, 0.5)));
  }

  button.addEventListener("click", () => (request ? pause() : play()));
  slider.addEventListener("input", () => seek(Number(slider.value) * data.end));
  filled(canvas, { onpointermove: point, onpointerleave: point, onwheel: turnWheel, ondblclick: (event) => zoomAt(event, 2) }, []);
  new ResizeObserver(repaint).observe(canvas);

  const tick = ({ time: at, fill }) => html("i", { style: `left: ${(100 * at) / (data.end || 1)}%; background: ${fill}` });
  const tools = html(
    "div",
    { class: "tools" },
    html("button", { "aria-label": "Zoom in", onclick: () => zoom(2) }, "+"),
    html("button", { "aria-label": "Zoom out", onclick: () => zoom(0.5) }, "−"),
    saveButton(label, () => canvas),
  );
  const timeline = html("div", { class: "timeline" }, slider, marks.length > 0 && html("div", { class: "marks" }, marks.map(tick)));
  const nodes = [html("div", { class: "screen" }, canvas, tools), html("div", { class: "controls player" }, button, timeline, clock)];
  return { nodes, seek, repaint, canvas };
}

/** How points `[x, y]` fit into a frame with equal scales and north up: `{scale, x(), y(), left, bottom}`. */
function viewport(points) {
  const [across, up] = [0, 1].map((i) => extent(points.map((point) => point[i])));
  return ({ width, height, camera }) => {
    const margin = 44;
    const fits = Math.min((width - 2 * margin) / (across.high - across.low), (height - 2 * margin) / (up.high - up.low));
    const scale = (fits > 0 && Number.isFinite(fits) ? fits : 1) * camera.zoom;
    const left = (across.low + across.high - width / scale) / 2 - camera.x / scale;
    const bottom = (up.low + up.high - height / scale) / 2 + camera.y / scale;
    return { scale, left, bottom, x: (x) => (x - left) * scale, y: (y) => height - (y - bottom) * scale };
  };
}

const extent = (values) =>
  values.reduce(({ low, high }, value) => ({ low: Math.min(low, value), high: Math.max(high, value) }), { low: Infinity, high: -Infinity });

/** The position of the last of `rows`, each of which starts with its time, that is not after `time`; or -1. */
function lastUntil(rows, time) {
  let [last, past] = [-1, rows.length];
  while (past - last > 1) {
    const middle = (last + past) >> 1;
    if (rows[middle][0] <= time) last = middle;
    else past = middle;
  }
  return last;
}

function paintDisc(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

/** Finds what the mouse points at: `offer()` each thing as it is painted, and `paint()` the nearest one's label. */
function pointedAt({ pointer, width }) {
  let nearest = { distance: 16 };
  return {
    offer(x, y, describe, thing) {
      const distance = pointer ? Math.hypot(x - pointer.x, y - pointer.y) : Infinity;
      if (distance <= nearest.distance) nearest = { distance, x, y, describe, thing };
    },
    paint(context) {
      if (!nearest.describe) return null;
      const lines = nearest.describe();
      const size = Math.max(...lines.map((line) => context.measureText(line).width)) + 12;
      const left = Math.max(0, Math.min(nearest.x + 10, width - size));
      const top = Math.max(0, nearest.y - 14 - 16 * lines.length);
      context.globalAlpha = 1;
      context.fillStyle = style("ink");
      context.fillRect(left, top, size, 16 * lines.length + 6);
      context.fillStyle = style("card");
      lines.forEach((line, i) => context.fillText(line, left + 6, top + 15 + 16 * i));
      return nearest.thing;
    },
  };
}
