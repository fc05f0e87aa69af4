// The numbers of the columns above a board, and of the rows on its left.

const RULER_DIGIT = 7;
const RULER_HEIGHT = 11;
const RULER_GAP = 8;

/**
 * @param {Pen} pen covers the room
 * @param {View} view
 */
function paintRulers(pen, view) {
  const { context } = pen;
  const { layout, corner, size } = view;
  pen.reset(view.room, 0);
  Object.assign(context, { font: "11px system-ui, sans-serif", fillStyle: Theme.current.muted, textBaseline: "middle" });
  const [first, last] = view.span();
  for (const axis of [0, 1]) {
    // Axis 0 runs across, and so counts columns.
    const part = 1 - axis;
    const needed = axis ? RULER_HEIGHT + 5 : RULER_DIGIT * String(last[part]).length + 9;
    const pitch = view.scale[axis] * (layout.hexagons?.axis === part ? HEX_PITCH : 1);
    const every = roundUp((pitch >= needed ? needed : needed * 2) / pitch);
    context.textAlign = axis ? "right" : "center";
    for (let index = Math.ceil(first[part] / every) * every; index <= last[part]; index += every) {
      const at = view.centre(axis ? [index, first[1]] : [first[0], index])[axis];
      if (at < 0 || at > size[axis]) continue;
      const [x, y] = axis ? [2 - RULER_GAP, at] : [at, -RULER_GAP - 2];
      context.fillText(String(index), corner[0] + x, corner[1] + y);
      if (every > 1) context.fillRect(corner[0] + (axis ? -4 : at - 0.5), corner[1] + (axis ? at - 0.5 : -4), axis ? 3 : 1, axis ? 1 : 3);
    }
  }
}

/**
 * The first of 1, 2, 5, 10, 20 and so on that is at least `least`.
 * @param {number} least
 */
function roundUp(least) {
  const power = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
  return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
}
