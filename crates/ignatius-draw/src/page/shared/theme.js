// The colours, which the style sheet gives for light and for dark.

/** Steps along a ramp, and how dark each step in a block's share of walls is; as in ground.rs. */
const LEVELS = 48;
const WALL_TINTS = [0.0, 0.16, 0.26, 0.38, 0.7];
const UNREACHED_PIXEL = LEVELS * WALL_TINTS.length;
const WALL_PIXEL = UNREACHED_PIXEL + WALL_TINTS.length;

/** @type {(hex: string) => number[]} */
const rgbOf = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
/** @type {(from: number[], to: number[], share: number) => number[]} */
const mix = (from, to, share) => from.map((part, index) => Math.round(part + (to[index] - part) * share));
/** @type {(rgb: number[]) => number} The word of an ImageData. */
const wordOf = (rgb) => new Uint32Array(Uint8Array.of(...rgb, 255).buffer)[0];

class Theme {
  static darkness = matchMedia("(prefers-color-scheme: dark)");
  static current = new Theme();
  static {
    Theme.darkness.addEventListener("change", () => (Theme.current = new Theme()));
  }

  constructor() {
    const style = getComputedStyle(document.documentElement);
    const read = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
    this.ink = read("ink");
    this.muted = read("muted");
    /** The dark of marks, which are the same in both themes. */
    this.outline = read("outline");
    this.wall = read("wall");
    this.bare = read("bare");
    this.unreached = read("unreached");
    this.frontier = read("frontier");
    this.monster = read("monster");
    this.route = read("route");
    this.attempt = read("attempt");
    this.goal = read("goal");
    this.link = read("link");
    this.ramps = { weight: read("weight").split(" "), arrival: read("arrival").split(" ") };
  }

  /**
   * For each level, a colour for each share of walls; the same for cells without a value; and last
   * the walls' own.
   * @param {Shade | null} shade Without one, all open ground is bare.
   */
  palette(shade) {
    const [low, middle, high] = shade ? this.ramps[shade].map(rgbOf) : Array(3).fill(rgbOf(this.bare));
    const open = Array.from({ length: LEVELS }, (_, level) => {
      const share = (2 * level) / (LEVELS - 1);
      return share < 1 ? mix(low, middle, share) : mix(middle, high, share - 1);
    });
    const wall = rgbOf(this.wall);
    const all = [...open, rgbOf(shade ? this.unreached : this.bare)];
    return Uint32Array.from([...all.flatMap((rgb) => WALL_TINTS.map((tint) => mix(rgb, wall, tint))), wall], wordOf);
  }
}
