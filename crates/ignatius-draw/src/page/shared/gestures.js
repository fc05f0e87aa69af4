// What the mouse, fingers and keys do on a board: point, paint, pan and zoom.

/** A finger that moves less than this many pixels has tapped. */
const TAP_SLACK = 6;
/** @type {Record<string, Cell>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

class Gestures {
  /**
   * @param {Stage} stage
   * @param {HTMLElement} room
   */
  constructor(stage, room) {
    this.stage = stage;
    this.room = room;
    /** @type {Map<number, Point>} Where each pointer that is down last was, in the window. */
    this.pointers = new Map();
    this.travel = 0;
    /** @type {Tool | null} The tool that has the present drag. */
    this.tool = null;

    room.addEventListener("pointerdown", (event) => this.press(event));
    room.addEventListener("pointermove", (event) => this.move(event));
    room.addEventListener("pointerup", (event) => this.release(event));
    room.addEventListener("pointercancel", (event) => this.release(event));
    // A finger leaves as soon as it is lifted, which is when the tip can be read.
    room.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && stage.hideTip());
    room.addEventListener("wheel", (event) => this.spin(event), { passive: false });
    room.addEventListener("contextmenu", (event) => stage.tool && event.preventDefault());
    // Only Tab gives the board the arrow keys. After a click they stay with the player.
    room.addEventListener("mousedown", (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
    room.addEventListener("focus", () => stage.moveCursor([0, 0], room));
    room.addEventListener("blur", () => {
      this.finish();
      stage.hideTip();
    });
    room.addEventListener("keydown", (event) => this.keyDown(event));
    room.addEventListener("keyup", (event) => isStrokeKey(event) && this.finish());
  }

  /** @param {Point} point of the window */
  pixelAt([x, y]) {
    const { left, top } = this.room.getBoundingClientRect();
    const { corner } = this.stage.view;
    return [x - left - corner[0], y - top - corner[1]];
  }

  /** @param {PointerEvent} event */
  press(event) {
    const { tool, view } = this.stage;
    const point = [event.clientX, event.clientY];
    const pixel = this.pixelAt(point);
    this.room.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, point);
    this.stage.hideTip();
    if (this.pointers.size > 1) {
      this.tool?.cancel();
      this.tool = null;
      this.travel = Infinity;
      return;
    }
    this.finish();
    this.travel = 0;
    const isNear = pixel.every((at, axis) => at > -PAD && at < view.size[axis] + PAD);
    if (event.button === 0 && isNear && tool?.begin(view.cellAt(pixel), pixel, event.pointerType === "touch")) this.tool = tool;
  }

  /** @param {PointerEvent} event */
  move(event) {
    const { stage, pointers, tool } = this;
    const now = [event.clientX, event.clientY];
    const before = pointers.get(event.pointerId);
    if (!before) return stage.pointAt(this.pixelAt(now), this.room);
    pointers.set(event.pointerId, now);
    this.travel += Math.hypot(now[0] - before[0], now[1] - before[1]);
    if (tool) {
      for (const { clientX, clientY } of [...(event.getCoalescedEvents?.() ?? []), event]) {
        tool.move(stage.view.cellAt(this.pixelAt([clientX, clientY])), this.travel >= TAP_SLACK);
      }
      return;
    }
    const other = [...pointers.values()].find((point) => point !== now);
    if (other) {
      const gap = (/** @type {Point} */ point) => Math.max(Math.hypot(point[0] - other[0], point[1] - other[1]), 1);
      stage.view.zoomBy(gap(now) / gap(before), this.pixelAt(now.map((at, axis) => (at + other[axis]) / 2)));
    }
    stage.view.panBy(now.map((at, axis) => (at - before[axis]) / pointers.size));
    stage.viewMoved();
  }

  /** @param {PointerEvent} event */
  release(event) {
    if (!this.pointers.delete(event.pointerId)) return;
    const isTap = !this.tool && this.travel < TAP_SLACK && event.type === "pointerup";
    this.finish();
    if (isTap) this.stage.pointAt(this.pixelAt([event.clientX, event.clientY]), this.room);
  }

  finish() {
    this.tool?.end();
    this.tool = null;
  }

  /** @param {WheelEvent} event */
  spin(event) {
    event.preventDefault();
    // A pinch on a touchpad comes as small turns with Ctrl held.
    const turn = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
    this.stage.view.zoomBy(2 ** clamp(-turn / 300, -1, 1), this.pixelAt([event.clientX, event.clientY]));
    this.stage.viewMoved();
  }

  /**
   * The arrows move the cursor, by ten with Shift. Holding Space or Enter is holding the button.
   * @param {KeyboardEvent} event
   */
  keyDown(event) {
    const { stage } = this;
    const arrow = ARROWS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(arrow || (isStrokeKey(event) && stage.tool))) return;
    event.preventDefault();
    event.stopPropagation();
    const stride = event.shiftKey ? 10 : 1;
    const cell = stage.moveCursor(arrow ? [arrow[0] * stride, arrow[1] * stride] : [0, 0], this.room);
    if (this.tool) this.tool.move(cell, true);
    else if (!arrow && !event.repeat && stage.tool?.begin(cell, null, false)) this.tool = stage.tool;
  }
}

/** @param {KeyboardEvent} event */
function isStrokeKey({ key }) {
  return key === " " || key === "Enter";
}
