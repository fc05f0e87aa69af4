// The itinerary. Only the lines in view exist, however many there are.

const LINE_HEIGHT = 24;
/** Browsers limit an element's height, so a longer list scrolls by more than a line a line. */
const TALLEST = 4e6;
/** @type {Lines} */
const NO_ROUTE = { count: 1, widest: 0, at: () => ({ text: "There is no route.", beat: null }), indexOf: () => -1 };

/**
 * @param {HTMLElement} row
 * @param {Line | null} line
 */
function showLine(row, line) {
  // The parts are kept, as a click is lost if its element goes between press and release.
  if (!row.firstChild) row.append(element("span"), element("span"));
  row.children[0].textContent = line?.text ?? "";
  row.children[1].textContent = line?.tail ?? "";
  row.dataset.kind = line?.kind ?? "";
  row.dataset.number = String(line?.number ?? "");
}

class Itinerary {
  /**
   * @param {HTMLElement} box
   * @param {(beat: number) => void} onPick
   */
  constructor(box, onPick) {
    this.box = box;
    this.rows = element("div", { className: "lines" });
    this.length = element("div", {}, this.rows);
    box.append(this.length);
    this.lines = NO_ROUTE;
    /** The index of the first line in view, and of the highlighted one or -1. */
    this.first = 0;
    this.current = -1;
    /** Where the list last scrolled itself to. */
    this.scrolledTo = 0;

    box.addEventListener("scroll", () => {
      if (box.scrollTop === this.scrolledTo) return;
      this.scrolledTo = -1;
      this.first = Math.round(clamp(box.scrollTop / this.range(), 0, 1) * this.hiddenCount());
      this.paint();
    });
    this.rows.addEventListener("click", (event) => {
      const place = [...this.rows.children].findIndex((row) => event.composedPath().includes(row));
      const beat = place < 0 ? null : this.lines.at(this.first + place).beat;
      if (beat === null) return;
      // The list stays still, so that a second click meets the same line.
      const { first } = this;
      onPick(beat);
      this.current = first + place;
      this.scrollTo(first);
    });
    new ResizeObserver(() => this.layOut()).observe(box);
  }

  /** @param {Lines} lines */
  load(lines) {
    this.lines = lines;
    this.first = 0;
    this.current = -1;
    this.layOut();
  }

  layOut() {
    const { box, rows, lines } = this;
    const visible = clamp(Math.floor(box.clientHeight / LINE_HEIGHT), 1, lines.count);
    const beyond = Math.min((lines.count - visible) * LINE_HEIGHT, TALLEST);
    this.length.style.height = `${beyond > 0 ? box.clientHeight + beyond : visible * LINE_HEIGHT}px`;
    // A letter of a monospaced font is about 0.61 of its size wide.
    rows.style.fontSize = `${clamp((box.clientWidth - 20) / (0.61 * lines.widest), 9, 13)}px`;
    if (rows.childElementCount !== visible) rows.replaceChildren(...Array.from({ length: visible }, () => element("div")));
    this.reveal(this.current);
  }

  /** @param {number} index of the line to highlight, or -1 */
  select(index) {
    if (index === this.current) return;
    this.current = index;
    this.reveal(index);
  }

  /**
   * Scrolls as little as will show a line with some of its neighbours.
   * @param {number} index
   */
  reveal(index) {
    const visible = this.rows.childElementCount;
    const margin = Math.floor(visible / 3);
    this.scrollTo(index < 0 ? this.first : clamp(this.first, index + margin + 1 - visible, index - margin));
  }

  /** @param {number} first */
  scrollTo(first) {
    this.first = clamp(first, 0, this.hiddenCount());
    this.box.scrollTop = (this.first / Math.max(this.hiddenCount(), 1)) * this.range();
    this.scrolledTo = this.box.scrollTop;
    this.paint();
  }

  hiddenCount() {
    return this.lines.count - this.rows.childElementCount;
  }

  range() {
    return Math.max(this.box.scrollHeight - this.box.clientHeight, 1);
  }

  paint() {
    this.rows.querySelectorAll("div").forEach((row, place) => {
      showLine(row, this.lines.at(this.first + place));
      row.setAttribute("aria-current", String(this.first + place === this.current));
    });
  }
}
