// A bar for each rank or group of ranks, as high as its time and stacked by state.

class RankBars extends Chart {
  static left = 52;
  static top = 8;
  static bottom = 18;

  constructor() {
    super("rank-bars", run.bars.groupSize);
    this.section.querySelector(".note").textContent =
      this.groups.size > 1 ? `Each bar is the mean of ${this.groups.size} ranks.` : "Each bar is one rank's time.";
    this.start();
  }

  get step() { return (this.width - RankBars.left) / this.groups.count; }

  paint(context) {
    const floor = this.height - RankBars.bottom;
    const yOf = (time) => floor - (time / (run.seconds || 1)) * (floor - RankBars.top);
    for (const { time, text } of timeMarks(0, run.seconds, 5)) {
      this.box(context, cssColour("rule"), RankBars.left, yOf(time), this.width, yOf(time) + 1);
      this.label(context, text, RankBars.left - 6, yOf(time), "right");
    }
    for (const { centre, text } of this.groups.marks(this.width - RankBars.left, 14 + 7 * String(run.ranks).length)) {
      this.label(context, text, RankBars.left + centre, floor + 11, "center");
    }

    const colours = states.map(cssColour);
    const gap = this.step > 6 ? Math.max(this.step * 0.16, this.step - 64) : 0;
    run.bars.groups.forEach(({ times }, group) => {
      const left = RankBars.left + group * this.step + gap / 2;
      let below = 0;
      times.forEach((time, state) => {
        this.box(context, colours[state], left, yOf(below + time), left + this.step - gap, yOf(below));
        below += time;
      });
    });
  }

  describe(x) {
    const group = Math.floor((x - RankBars.left) / this.step);
    const bar = run.bars.groups[group];
    if (!bar) return null;
    const title = this.groups.size > 1 ? this.groups.name(group) : `${this.groups.name(group)} on ${bar.host}`;
    return [title, ...bar.times.map((time, state) => `${timeText(time)} ${states[state]}`)];
  }
}

const rankBars = new RankBars();
