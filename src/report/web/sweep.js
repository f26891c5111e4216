// The sweep's plot: one key runs along the axis, another gives the colours, and each of the rest is held at one value.
// Factors are drawn as curves, and choices as bars.

const plot = document.getElementById("plot");
const frame = { left: 76, right: 1080, top: 16, bottom: 346 };
const palette = ["#3b7ddd", "#e8833a", "#2fa37c", "#d1495b", "#8e6bbf", "#b59a1e", "#2aa7c2", "#d86fb0"];

// At first the keys are held as in the first variant that finished.
const firstFinished = Math.max(0, data.times.findIndex((time) => time !== null));
const strideOf = (i) => data.axes.slice(i + 1).reduce((product, axis) => product * axis.values.length, 1);
const axes = data.axes.map((axis, i) => ({
  ...axis,
  held: Math.floor(firstFinished / strideOf(i)) % axis.values.length,
  isNumeric: axis.values.length > 1 && axis.values.every((value) => Number.isFinite(Number(value))),
}));
const byInterest = [...axes].sort((a, b) => b.isNumeric - a.isNumeric || b.values.length - a.values.length);
const view = { along: byInterest[0], across: byInterest[1] };

function addShape(tag, attributes, text = "") {
  const shape = plot.appendChild(document.createElementNS(plot.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return shape;
}

function addChoice(label, names, chosen, choose) {
  const select = addElement(addElement(document.getElementById("controls"), "label", "", label), "select", "");
  for (const name of names) addElement(select, "option", "", name);
  select.selectedIndex = chosen;
  select.addEventListener("change", () => {
    choose(select.selectedIndex);
    draw();
  });
}

function drawControls() {
  const keys = axes.map((axis) => axis.key);
  for (const [role, other, label] of [["along", "across", "Axis"], ["across", "along", "Colour"]]) {
    if (axes.length < 2) break;
    addChoice(label, keys, axes.indexOf(view[role]), (chosen) => {
      if (view[other] === axes[chosen]) view[other] = view[role];
      view[role] = axes[chosen];
    });
  }
  for (const axis of axes.filter((one) => one !== view.along && one !== view.across)) {
    addChoice(axis.key, axis.values, axis.held, (chosen) => (axis.held = chosen));
  }
}

function variantAt(step, series) {
  const choices = axes.map((axis) => (axis === view.along ? step : axis === view.across ? series : axis.held));
  const time = data.times[choices.reduce((index, choice, i) => index + choice * strideOf(i), 0)];
  return { step, time, labels: choices.map((choice, i) => `${axes[i].key} = ${axes[i].values[choice]}`) };
}

// Returns the height of a time.
function drawTimeAxis(longest) {
  const power = 10 ** Math.floor(Math.log10(longest / 5));
  const step = power * [1, 2, 5, 10].find((multiple) => longest / (power * multiple) <= 6);
  const steps = Math.ceil((longest * 1.04) / step);
  const yOf = (time) => frame.bottom - (time / (step * steps)) * (frame.bottom - frame.top);
  for (let i = 0; i <= steps; i++) {
    addShape("path", { class: "grid", d: `M${frame.left} ${yOf(i * step)}H${frame.right}` });
    addShape("text", { class: "end", x: frame.left - 8, y: yOf(i * step) + 4 }, timeText(i * step));
  }
  return yOf;
}

// Returns the place of each value. Factors that span a wide range get a logarithmic scale.
function drawKeyAxis({ key, values, isNumeric }) {
  const numbers = values.map(Number);
  const least = Math.min(...numbers);
  const isLogarithmic = isNumeric && least > 0 && Math.max(...numbers) >= 8 * least;
  const marks = isNumeric ? numbers.map(isLogarithmic ? Math.log : Number) : [...values.keys()];
  const [first, last] = [Math.min(...marks), Math.max(...marks)];
  const margin = (isNumeric ? (last - first) / 30 : 0) || 0.5;
  const scale = (frame.right - frame.left) / (last - first + 2 * margin);
  const places = marks.map((mark) => frame.left + (mark - first + margin) * scale);

  let freeFrom = 0;
  for (const i of [...values.keys()].sort((a, b) => places[a] - places[b])) {
    const label = values[i].length > 28 ? `\u2026${values[i].slice(-27)}` : values[i];
    const halfWidth = 4 * label.length + 4;
    if (places[i] - halfWidth < freeFrom) continue;
    addShape("text", { x: places[i], y: frame.bottom + 18 }, label);
    freeFrom = places[i] + halfWidth;
  }
  const title = isLogarithmic ? `${key} (logarithmic)` : key;
  addShape("text", { class: "key", x: (frame.left + frame.right) / 2, y: frame.bottom + 42 }, title);
  return places;
}

function drawVariant({ time, labels }, x, yOf, barWidth, color) {
  let shape;
  if (time === null) {
    shape = addShape("path", { class: "failure", color, d: `M${x - 5} ${frame.bottom - 14}l10 10m0 -10l-10 10` });
  } else if (barWidth) {
    const [y, height] = [yOf(time), frame.bottom - yOf(time)];
    shape = addShape("rect", { class: "variant", color, x: x - 0.45 * barWidth, width: 0.9 * barWidth, y, height });
  } else {
    shape = addShape("circle", { class: "variant", color, cx: x, cy: yOf(time), r: 4.5 });
  }
  addTooltip(shape, () => [time === null ? "failed" : timeText(time, 6), ...labels]);
}

// A variant that failed breaks the curve.
function drawCurve(variants, places, yOf, color) {
  const sorted = [...variants].sort((a, b) => places[a.step] - places[b.step]);
  const pieces = sorted.map(({ step, time }, i) =>
    time === null ? "" : `${i > 0 && sorted[i - 1].time !== null ? "L" : "M"}${places[step]} ${yOf(time)}`);
  addShape("path", { class: "curve", color, d: pieces.join("") });
}

function addToLegend(text, color) {
  const entry = addElement(document.getElementById("legend"), "span", "");
  if (color) addElement(entry, "i", "").style.background = color;
  entry.append(text);
}

function draw() {
  for (const id of ["controls", "plot", "legend"]) document.getElementById(id).replaceChildren();
  drawControls();
  const { along, across } = view;
  const series = (across?.values ?? [""]).map((_, s) => along.values.map((_, step) => variantAt(step, s)));
  const longest = series.flat().reduce((most, { time }) => Math.max(most, time), data.baseline);
  const yOf = drawTimeAxis(longest || 1);
  const places = drawKeyAxis(along);
  const room = (0.8 * (frame.right - frame.left)) / (places.length * series.length);
  const barWidth = along.isNumeric ? 0 : Math.min(room, 90);

  series.forEach((variants, s) => {
    const color = series.length <= palette.length ? palette[s] : `hsl(${250 - (250 * s) / series.length} 60% 50%)`;
    const shift = barWidth * (s - (series.length - 1) / 2);
    if (along.isNumeric) drawCurve(variants, places, yOf, color);
    for (const variant of variants) drawVariant(variant, places[variant.step] + shift, yOf, barWidth, color);
    if (across) addToLegend(`${across.key} = ${across.values[s]}`, color);
  });
  if (data.baseline !== null) {
    addShape("path", { class: "baseline", d: `M${frame.left} ${yOf(data.baseline)}H${frame.right}` });
    addToLegend("\u2504 unchanged");
  }
  if (series.flat().some(({ time }) => time === null)) addToLegend("\u2715 failed");
}

draw();
