// What all our pages share: their data, sortable tables and the tooltip.
// Names come from users' files, so they reach the document only through textContent.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

function addElement(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function cssColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

function timeText(seconds, digits = 4) {
  const units = [[1, "s"], [1e-3, "ms"], [1e-6, "us"], [1e-9, "ns"]];
  const [size, unit] = units.find(([least]) => Math.abs(seconds) >= least) ?? units[seconds === 0 ? 0 : 3];
  return `${Number((seconds / size).toPrecision(digits))} ${unit}`;
}

const tooltip = Object.assign(addElement(document.body, "div", "tooltip"), { hidden: true });

// `describe` gives the lines to show for a point of the element, or nothing.
function addTooltip(element, describe) {
  element.addEventListener("pointerleave", () => (tooltip.hidden = true));
  element.addEventListener("pointermove", (event) => {
    const box = element.getBoundingClientRect();
    const lines = describe(event.clientX - box.left, event.clientY - box.top);
    tooltip.hidden = !lines;
    if (!lines) return;
    tooltip.textContent = lines.join("\n");
    tooltip.style.left = "0"; // so that the window's edge does not narrow it before it is measured
    const beside = (at, size, room) => `${Math.max(0, at + 14 + size > room ? at - 14 - size : at + 14)}px`;
    tooltip.style.top = beside(event.clientY, tooltip.offsetHeight, innerHeight);
    tooltip.style.left = beside(event.clientX, tooltip.offsetWidth, document.documentElement.clientWidth);
  });
}

class SortableTable {
  constructor(table) {
    this.table = table;
    this.original = [...table.tBodies[0].rows];
    this.rows = this.original;
    this.shown = this.rows.filter((row) => !row.hidden).length;
    this.more = addElement(table.parentElement, "button", "button");
    this.more.addEventListener("click", () => this.show(this.shown * 8));
    for (const header of table.tHead.rows[0].cells) header.addEventListener("click", () => this.sortBy(header));
    this.show(this.shown);
  }

  // Only the rows on show stay in the document.
  show(count) {
    this.shown = Math.min(count, this.rows.length);
    const rows = this.rows.slice(0, this.shown);
    for (const row of rows) row.hidden = false;
    this.table.tBodies[0].replaceChildren(...rows);
    this.more.hidden = this.shown === this.rows.length;
    this.more.textContent = `Show more (${this.shown} of ${this.rows.length.toLocaleString("en")} rows)`;
  }

  // Clicks go from the usual order of such a column, to its reverse, and back to the table's own order.
  sortBy(header) {
    const isText = header.classList.contains("text");
    const cycle = isText ? [null, "ascending", "descending"] : [null, "descending", "ascending"];
    const order = cycle[(cycle.indexOf(header.ariaSort) + 1) % cycle.length];
    for (const other of header.parentElement.cells) other.ariaSort = other === header ? order : null;
    this.table.classList.toggle("sorted", order !== null);
    this.rows = order ? this.sorted(header.cellIndex, isText, order === "ascending" ? 1 : -1) : this.original;
    this.show(this.shown);
  }

  sorted(column, isText, sign) {
    const keyOf = (cell) => (isText ? cell.textContent : Number(cell.dataset.v ?? sign * Number.MAX_VALUE));
    const compare = isText ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
    return this.original
      .map((row) => ({ row, key: keyOf(row.cells[column]) }))
      .sort((a, b) => sign * compare(a.key, b.key))
      .map(({ row }) => row);
  }
}

for (const table of document.querySelectorAll(".table table")) new SortableTable(table);
