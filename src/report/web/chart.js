// What the three charts share: a canvas that follows its size and the colour scheme, axes, and groups of ranks.

const run = data.run;
const states = ["computing", "waiting", "transferring"];

function rgbOf(name) {
  return cssColour(name).match(/\w\w/g).map((hex) => parseInt(hex, 16));
}

// The least of 1, 2, 5, 10, 20... times a power of ten that is no less than `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => power * factor >= least);
}

// Round times from `from` to `to`, with as many digits as tell them apart.
function timeMarks(from, to, most) {
  if (to <= from) return [];
  const step = roundStep((to - from) / most);
  const digits = Math.max(1, Math.ceil(Math.log10(to / step))) + 1;
  const marks = [];
  for (let count = Math.ceil(from / step); count * step <= to; count++) {
    marks.push({ time: count * step, text: count === 0 ? "0" : timeText(count * step, digits) });
  }
  return marks;
}

class RankGroups {
  constructor(size) {
    this.size = size;
    this.count = Math.ceil(run.ranks / size);
  }

  name(group) {
    const first = group * this.size;
    const last = Math.min(first + this.size, run.ranks) - 1;
    return first === last ? `rank ${first}` : `ranks ${first} to ${last}`;
  }

  // The groups to label on an axis `length` pixels long, so that labels are `gap` pixels apart or more.
  marks(length, gap) {
    const every = 2 ** Math.max(0, Math.ceil(Math.log2((gap * this.count) / Math.max(length, 1))));
    return Array.from({ length: Math.ceil(this.count / every) }, (_, index) => ({
      group: index * every,
      centre: ((index * every + 0.5) * length) / this.count,
      text: String(index * every * this.size),
    }));
  }
}

// A subclass has `paint(context)`, in CSS pixels, and `describe(x, y)` for the tooltip. It calls `start` last.
class Chart {
  constructor(id, groupSize) {
    this.groups = new RankGroups(groupSize);
    this.section = document.getElementById(id);
    this.canvas = this.section.querySelector("canvas");
  }

  start() {
    addTooltip(this.canvas, (x, y) => this.describe(x, y));
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
    this.draw();
  }

  draw() {
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    this.canvas.width = Math.round(this.width * devicePixelRatio);
    this.canvas.height = Math.round(this.height * devicePixelRatio);
    const context = this.canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `11px ${getComputedStyle(this.canvas).fontFamily}`;
    context.textBaseline = "middle";
    this.muted = cssColour("muted");
    this.paint(context);
  }

  label(context, text, x, y, align) {
    context.fillStyle = this.muted;
    context.textAlign = align;
    const room = align === "center" ? context.measureText(text).width / 2 : 0;
    context.fillText(text, Math.min(x, this.width - room), y);
  }

  // Its edges fall on the screen's pixels, so that neighbours meet without a seam.
  box(context, colour, left, top, right, bottom) {
    const snap = (at) => Math.round(at * devicePixelRatio) / devicePixelRatio;
    context.fillStyle = colour;
    context.fillRect(snap(left), snap(top), snap(right) - snap(left), snap(bottom) - snap(top));
  }
}
