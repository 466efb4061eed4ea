// Replays on a canvas.

/**
 * A canvas with a play button and a slider over the run's time. `paint(context, {width, height, time, pointer})`
 * draws one frame in CSS pixels; `pointer` is the mouse's place or null. Returns the nodes.
 */
function player(label, paint) {
  const replaySeconds = 20;
  const canvas = html("canvas", { class: "stage", role: "img", "aria-label": label });
  const slider = html("input", { type: "range", min: 0, max: 1, step: 0.001, value: 0, "aria-label": "Time" });
  const clock = html("output");
  const button = html("button", {}, "Play");
  let pointer = null;
  let request = 0;

  function show(share = Number(slider.value)) {
    const { clientWidth: width, clientHeight: height } = canvas;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `12px ${getComputedStyle(canvas).fontFamily}`;
    clock.textContent = moment(share * data.end);
    paint(context, { width, height, time: share * data.end, pointer });
  }

  function pause() {
    cancelAnimationFrame(request);
    request = 0;
    button.textContent = "Play";
  }

  function play() {
    const from = Number(slider.value) % 1;
    const began = performance.now();
    const advance = () => {
      const share = Math.min(from + (performance.now() - began) / 1000 / replaySeconds, 1);
      slider.value = share;
      show(share);
      if (share < 1 && canvas.isConnected) request = requestAnimationFrame(advance);
      else pause();
    };
    button.textContent = "Pause";
    advance();
  }

  function point(place) {
    pointer = place;
    if (!request) show();
  }

  button.addEventListener("click", () => (request ? pause() : play()));
  slider.addEventListener("input", () => {
    pause();
    show();
  });
  canvas.addEventListener("pointermove", (event) => point({ x: event.offsetX, y: event.offsetY }));
  canvas.addEventListener("pointerleave", () => point(null));
  new ResizeObserver(() => show()).observe(canvas);
  return [canvas, html("div", { class: "controls player" }, button, slider, clock)];
}

/** How points `[x, y]` fit into a canvas with equal scales and north up: `{scale, x(), y(), left, bottom}`. */
function viewport(points) {
  const low = [Infinity, Infinity];
  const high = [-Infinity, -Infinity];
  for (const point of points) {
    for (const i of [0, 1]) [low[i], high[i]] = [Math.min(low[i], point[i]), Math.max(high[i], point[i])];
  }
  return (width, height) => {
    const margin = 44;
    const fits = Math.min((width - 2 * margin) / (high[0] - low[0]), (height - 2 * margin) / (high[1] - low[1]));
    const scale = fits > 0 && Number.isFinite(fits) ? fits : 1;
    const left = (low[0] + high[0] - width / scale) / 2;
    const bottom = (low[1] + high[1] - height / scale) / 2;
    return { scale, left, bottom, x: (x) => (x - left) * scale, y: (y) => height - (y - bottom) * scale };
  };
}
