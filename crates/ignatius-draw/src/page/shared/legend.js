// The legend and the colour key.

/**
 * A mark as a small picture.
 * @param {(pen: Pen, at: Point) => void} draw
 */
function icon(draw) {
  const pen = new Pen([22, 22]);
  draw(pen, [11, 11]);
  return pen.canvas;
}

/**
 * The items of the legend: only what the scene holds.
 * @param {Scene} scene
 * @param {Shade} shade
 */
function legendOf(scene, shade) {
  const theme = Theme.current;
  const numbered = shade === "weight" ? "Weight" : scene.isTimed ? "Seconds to get there" : "Cost to get there";
  /** @type {[boolean, string, (pen: Pen, at: Point) => void][]} */
  const items = [
    [true, "Start", (pen, at) => pen.start(at, 10)],
    [true, "Goal", (pen, at) => pen.goal(at, 9)],
    [true, "Frontier", (pen, at) => pen.square(at, 8, theme.frontier)],
    [scene.route !== null, "Route", (pen) => pen.line([[3, 11], [19, 11]], 6, theme.route)],
    [scene.links.length > 0, "Link", (pen) => pen.link([3, 13], [19, 13], 1.2, theme.link)],
    [scene.hasWalls, scene.wallName(), wallMark],
    [scene.hasMonsters, "Monster", (pen, at) => pen.monster(at, 10, 2)],
    [scene.hasMonsters && scene.hasWalk, "Monster fought", (pen, at) => pen.monster(at, 10, 2, theme.route)],
    [shade === "arrival", "Not reached", (pen, at) => cellMark(pen, at, theme.unreached)],
    [scene.isWhole && (shade === "arrival" || !scene.isMaze), numbered, (pen, at) => numberMark(pen, at, theme.ramps[shade][0])],
    [scene.panels[0].fault !== null, "First fault", (pen, at) => pen.fault(at, 9)],
  ];
  return items.filter(([isShown]) => isShown).map(([, label, draw]) => element("li", {}, icon(draw), label));
}

/** @type {(pen: Pen, at: Point, fill: string) => void} */
function cellMark(pen, at, fill) {
  pen.square(at, 9, Theme.current.muted);
  pen.square(at, 8, fill);
}

/** @type {(pen: Pen, at: Point) => void} */
function wallMark(pen, at) {
  cellMark(pen, at, Theme.current.wall);
}

/** @type {typeof cellMark} A cell with a number in its corner. */
function numberMark(pen, at, fill) {
  cellMark(pen, at, fill);
  Object.assign(pen.context, { font: "11px system-ui, sans-serif", fillStyle: Theme.current.ink }).fillText("7", at[0] - 3, at[1] + 2);
}

/**
 * A ramp with its values under it.
 * @param {ColourKey | null} key
 * @param {Shade} shade
 */
function colourKeyOf(key, shade) {
  if (!key) return [];
  const colours = Theme.current.ramps[shade];
  const bar = element("i");
  bar.style.background = key.ticks.length > 1 ? `linear-gradient(to right, ${colours})` : colours[0];
  const ticks = key.ticks.map(([share, text]) => {
    const tick = element("span", {}, text);
    tick.style.setProperty("--share", `${share * 100}%`);
    return tick;
  });
  const name = key.caption ? `${key.name} (${key.caption})` : key.name;
  return [element("div", {}, name), bar, element("div", { className: "ticks" }, ...ticks)];
}
