// The traffic matrix as a heat map: a row for each sender, and a column for each receiver.

function bytesText(bytes) {
  const unit = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 5);
  return `${Number((bytes / 1000 ** unit).toPrecision(4))} ${["B", "kB", "MB", "GB", "TB", "PB"][unit]}`;
}

function messagesText(count) {
  return count.toLocaleString("en");
}

class Matrix extends Chart {
  static left = 44;
  static top = 18;
  static keyWidth = 96;

  constructor() {
    super("matrix", run.matrix.groupSize);
    this.cells = run.matrix.cells.map(([from, to, bytes, messages]) => ({ from, to, bytes, messages }));
    this.section.addEventListener("change", () => this.draw());
    this.start();
  }

  get side() { return Math.max(1, Math.min(this.width - Matrix.left - Matrix.keyWidth, this.height - Matrix.top - 6)); }
  get step() { return this.side / this.groups.count; }

  // Logarithmic where the values are so far apart that the small ones would all look alike.
  scaleOf(measure) {
    const values = this.cells.map((cell) => cell[measure]).filter((value) => value > 0);
    const most = Math.max(1, ...values);
    const least = Math.min(most, ...values);
    if (most < 100 * least) return { least: 0, most, heat: (value) => value / most };
    return { least, most, heat: (value) => Math.log(Math.max(value / least, 1)) / Math.log(most / least) };
  }

  paint(context) {
    const measure = this.section.querySelector(":checked").value;
    const scale = this.scaleOf(measure);
    const [low, high] = [rgbOf("heat-low"), rgbOf("heat-high")];
    const colourOf = (heat) => `rgb(${low.map((part, index) => Math.round(part + heat * (high[index] - part)))})`;
    const [right, bottom] = [Matrix.left + this.side, Matrix.top + this.side];

    this.box(context, cssColour("page"), Matrix.left, Matrix.top, right, bottom);
    const size = this.step - Number(this.step > 8);
    for (const cell of this.cells) {
      const [x, y] = [Matrix.left + cell.to * this.step, Matrix.top + cell.from * this.step];
      this.box(context, colourOf(scale.heat(cell[measure])), x, y, x + size, y + size);
    }
    for (const { centre, text } of this.groups.marks(this.side, 14 + 7 * String(run.ranks).length)) {
      this.label(context, text, Matrix.left + centre, 7, "center");
      this.label(context, text, Matrix.left - 6, Matrix.top + centre, "right");
    }
    if (this.cells.length > 0) this.paintKey(context, scale, measure === "bytes" ? bytesText : messagesText, colourOf);

    this.section.querySelector(".note").textContent = [
      "Rows send to columns.",
      this.groups.size > 1 ? `Each is ${this.groups.size} ranks.` : "",
      scale.least > 0 ? "The colours are logarithmic." : "",
    ].join(" ");
  }

  paintKey(context, scale, textOf, colourOf) {
    const [left, bottom] = [Matrix.left + this.side + 16, Matrix.top + this.side];
    const gradient = context.createLinearGradient(0, bottom, 0, Matrix.top);
    for (const heat of [0, 1]) gradient.addColorStop(heat, colourOf(heat));
    this.box(context, gradient, left, Matrix.top, left + 10, bottom);
    this.label(context, textOf(scale.most), left + 16, Matrix.top + 5, "left");
    this.label(context, textOf(scale.least), left + 16, bottom - 5, "left");
  }

  describe(x, y) {
    const [from, to] = [y - Matrix.top, x - Matrix.left].map((at) => Math.floor(at / this.step));
    if (Math.min(from, to) < 0 || Math.max(from, to) >= this.groups.count) return null;
    const cell = this.cells.find((each) => each.from === from && each.to === to);
    const noun = cell?.messages > 1 ? "messages" : "message";
    const sent = cell ? `${bytesText(cell.bytes)} in ${messagesText(cell.messages)} ${noun}` : "nothing";
    return [`${this.groups.name(from)} \u2192 ${this.groups.name(to)}`, sent];
  }
}

const matrix = new Matrix();
