// The boards of a scene under one view, with their tip, legend and colour key.

const ZOOM_STEP = 2;

/**
 * What the boards show: the frontier lies between two costs, and the walk is at a moment in beats.
 * @typedef {{behind: number, front: number, moment: number | null, showsHero: boolean}} Frame
 */

class Stage {
  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.view = new View();
    /** @type {Board[]} */
    this.boards = [];
    /** @type {Frame} */
    this.frame = { behind: -Infinity, front: -Infinity, moment: null, showsHero: true };
    /** @type {Tool | null} */
    this.tool = null;
    /** @type {Cell} Where the keyboard points. */
    this.cursor = [0, 0];
    /** @type {Cell | null} The cell that the tip describes. */
    this.pointed = null;
    /** The view that the boards are laid out for. */
    this.laidOut = "";
    this.paintSoon = oncePerFrame(() => this.paint());

    byId("zoom-in").addEventListener("click", () => this.zoomBy(ZOOM_STEP));
    byId("zoom-out").addEventListener("click", () => this.zoomBy(1 / ZOOM_STEP));
    byId("zoom-fit").addEventListener("click", () => this.zoomBy(0));
    byId("shade").addEventListener("change", () => this.refresh());
    const keyButton = byId("show-key");
    keyButton.addEventListener("click", () => (keyButton.ariaExpanded = String(keyButton.ariaExpanded !== "true")));
    document.addEventListener("scroll", () => this.hideTip());
    document.addEventListener("pointerdown", () => this.hideTip(), { capture: true });
    Theme.darkness.addEventListener("change", () => this.refresh());
    new ResizeObserver(() => this.fit()).observe(byId("stage"));
  }

  /**
   * Takes a scene, which shows from the next `paint`.
   * @param {Scene} scene
   */
  load(scene) {
    this.scene = scene;
    if (this.boards.length !== scene.panels.length) {
      this.boards = scene.panels.map((panel) => new Board(this.view, scene, panel));
      for (const { room } of this.boards) new Gestures(this, room);
      byId("stage").replaceChildren(...this.boards.map((board) => board.figure));
    }
    this.boards.forEach((board, index) => board.load(scene, scene.panels[index]));
    this.arrange();
    this.laidOut = "";
    this.hideTip();
    this.showKey();
    const focused = this.boards.find(({ room }) => room === document.activeElement);
    if (focused) this.moveCursor([0, 0], focused.room);
  }

  shade() {
    return /** @type {Shade} */ (control("shade").value);
  }

  /** Sets the boards side by side or one above the other, whichever gives larger cells, and fits the view. */
  arrange() {
    const { layout } = this.scene;
    const { room } = this.boards[0];
    const cellSize = (/** @type {boolean} */ isStacked) => {
      byId("stage").classList.toggle("stacked", isStacked);
      return Math.min(room.clientWidth / layout.extent[0], room.clientHeight / layout.extent[1], LARGEST_CELL);
    };
    byId("stage").classList.toggle("stacked", this.boards.length > 1 && cellSize(true) > cellSize(false));
    this.view.fit(layout, [room.clientWidth, room.clientHeight]);
  }

  showKey() {
    byId("legend").replaceChildren(...legendOf(this.scene, this.shade()));
    byId("colour-key").replaceChildren(...colourKeyOf(this.scene.shading(this.shade()).key, this.shade()));
  }

  refresh() {
    this.laidOut = "";
    this.showKey();
    this.paint();
  }

  fit() {
    this.arrange();
    if (this.view.key !== this.laidOut) this.hideTip();
    this.paint();
  }

  /** @param {Frame} frame */
  paint(frame = this.frame) {
    const { view } = this;
    this.frame = frame;
    for (const board of this.boards) {
      if (view.key !== this.laidOut) board.layOut();
      board.ground.paint(this.scene, this.shade(), frame.behind, frame.front);
      board.paintWalk(frame.moment, frame.showsHero, this.pointed);
    }
    this.laidOut = view.key;
    byId("zoom-in").ariaDisabled = String(view.zoom >= view.mostZoom);
    for (const id of ["zoom-out", "zoom-fit"]) byId(id).ariaDisabled = String(view.zoom <= 1);
  }

  /**
   * Zooms about the cursor or the hero, if one is in sight, and otherwise about the middle.
   * @param {number} factor
   */
  zoomBy(factor) {
    const { view, frame, pointed } = this;
    const walk = this.scene.panels.find((panel) => panel.walk)?.walk;
    const hero = walk && frame.moment !== null && frame.showsHero ? walk.cell(walk.stepAt(frame.moment)) : null;
    const focus = [pointed, hero].find((cell) => cell && view.isInSight(view.centre(cell)));
    view.zoomBy(factor, focus ? view.centre(focus) : view.size.map((length) => length / 2));
    this.hideTip();
    const focused = this.boards.find(({ room }) => room === document.activeElement);
    if (focused) this.moveCursor([0, 0], focused.room);
    this.paint();
  }

  viewMoved() {
    this.hideTip();
    this.paintSoon();
  }

  /**
   * Keeps a cell in sight.
   * @param {Cell} cell
   */
  follow(cell) {
    this.view.reveal(cell);
    if (this.view.key !== this.laidOut) this.hideTip();
  }

  /** @type {(move: Cell, room: HTMLElement) => Cell} */
  moveCursor([down, right], room) {
    this.cursor = this.scene.layout.inside([this.cursor[0] + down, this.cursor[1] + right]);
    this.view.reveal(this.cursor);
    this.showTip(this.cursor, 0, room);
    return this.cursor;
  }

  /** @type {(pixel: Point, room: HTMLElement) => void} */
  pointAt(pixel, room) {
    const { view } = this;
    const cell = view.cellAt(pixel);
    if (!view.isInSight(pixel) || !view.layout.holds(cell)) return this.hideTip();
    // Where cells are too small to aim at, the route draws the pointer to itself.
    this.showTip(cell, view.unit < 4 && !this.tool ? 4 / view.unit : 0, room);
  }

  /** @type {(cell: Cell, reach: number, room: HTMLElement) => void} */
  showTip(cell, reach, room) {
    const { view } = this;
    const tip = byId("tip");
    const { panel } = this.boards.find((board) => board.room === room) ?? this.boards[0];
    const described = this.scene.describe(panel, cell, reach);
    this.pointed = described.cell;
    room.dataset.onEnd = String(this.scene.isEnd(cell));
    tip.hidden = false;
    if (tip.textContent !== described.text) tip.textContent = described.text;
    const { left, top } = room.getBoundingClientRect();
    const [x, y] = view.centre(cell).map((at, axis) => at + view.corner[axis] + (axis ? top : left));
    const gap = view.unit / 2 + 8;
    const above = y - gap - tip.offsetHeight;
    tip.style.left = `${clamp(x + gap, 0, document.documentElement.clientWidth - tip.offsetWidth - 4)}px`;
    tip.style.top = `${above < 0 ? y + gap : above}px`;
    this.paintSoon();
  }

  hideTip() {
    byId("tip").hidden = true;
    if (this.pointed) this.paintSoon();
    this.pointed = null;
  }
}
