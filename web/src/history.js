// Undo and redo, and keeping the work over a reload.

const MOST_UNDOS = 500;
/** The oldest changes are forgotten when the drawings that they keep alive have this many cells. */
const MOST_KEPT_CELLS = 100e6;
const STORAGE_KEY = "ignatius-playground";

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

/** @type {WeakMap<Drawing, string>} So that a change to one case does not encode them all. */
const encodedDrawings = new WeakMap();

/**
 * A tab keeps its own work, and a new tab starts from the last that was changed.
 * @param {Work} work
 * @param {boolean} isChanged
 * @returns {boolean} whether a reload will find it
 */
function saveWork({ cases, index }, isChanged) {
  for (const drawing of cases) if (!encodedDrawings.has(drawing)) encodedDrawings.set(drawing, encodeDrawing(drawing));
  const text = [index, ...cases.map((drawing) => encodedDrawings.get(drawing))].join("\n");
  const save = (/** @type {"sessionStorage" | "localStorage"} */ storage) => {
    try {
      window[storage].setItem(STORAGE_KEY, text);
      return true;
    } catch {
      // Storage is full, or the browser forbids it.
      return false;
    }
  };
  if (isChanged) save("localStorage");
  return save("sessionStorage");
}

/** @returns {Work | null} */
function savedWork() {
  try {
    const [index, ...lines] = (sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY) ?? "").split("\n");
    const cases = lines.map(decodeDrawing);
    return cases[Number(index)] ? { cases, index: Number(index) } : null;
  } catch {
    // Storage is forbidden, or holds something else.
    return null;
  }
}
