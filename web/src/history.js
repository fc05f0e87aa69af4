// Undo and redo.

const MOST_UNDOS = 500;
/** The oldest changes are forgotten when the drawings that they keep alive have this many cells. */
const MOST_KEPT_CELLS = 100e6;

class UndoHistory {
  /** @param {Work} work */
  constructor(work) {
    this.work = work;
    /** @type {{work: Work, index: number, cells: number}[]} The work before each change, and the case changed. */
    this.past = [];
    /** @type {typeof this.past} */
    this.future = [];
  }

  /** @param {Work} work */
  push(work) {
    const kept = new Set(work.cases.map(({ cells }) => cells));
    const cells = this.work.cases.reduce((sum, old) => sum + (kept.has(old.cells) ? 0 : old.cells.length), 0);
    this.past.push({ work: this.work, index: work.index, cells });
    this.future = [];
    this.work = work;
    let total = this.past.reduce((sum, entry) => sum + entry.cells, 0);
    while (this.past.length > MOST_UNDOS || total > MOST_KEPT_CELLS) total -= this.past.shift()?.cells ?? 0;
  }

  /** @param {boolean} isForward */
  travel(isForward) {
    const [from, to] = isForward ? [this.future, this.past] : [this.past, this.future];
    const entry = from.pop();
    if (!entry) return;
    to.push({ work: { ...this.work, index: entry.index }, index: entry.work.index, cells: entry.cells });
    this.work = entry.work;
  }
}
