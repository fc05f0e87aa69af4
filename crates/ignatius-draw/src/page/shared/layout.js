// Where cells lie, as squares or as hexagons. Neighbours' centres are 1 apart.

const HEX_PITCH = Math.sqrt(3) / 2;
const HEX_RADIUS = 1 / Math.sqrt(3);

class Layout {
  /**
   * @param {number} rows
   * @param {number} cols
   * @param {Hexagons | null} hexagons
   */
  constructor(rows, cols, hexagons) {
    this.rows = rows;
    this.cols = cols;
    this.hexagons = hexagons;
    /** The width and height. */
    this.extent = [cols, rows];
    if (hexagons) {
      const last = this.extent[1 - hexagons.axis] - 1;
      this.extent[hexagons.axis] += Math.max(...[0, Math.min(last, 1), last].map((line) => this.shift(line)));
      this.extent[1 - hexagons.axis] = last * HEX_PITCH + 2 * HEX_RADIUS;
    }
  }

  /**
   * How far a line of hexagons is moved along itself. Axial lines move further and further.
   * @param {number} line
   */
  shift(line) {
    const shifts = this.hexagons?.shifts;
    return shifts ? (shifts[2] > shifts[0] ? line : shifts[line & 1]) / 2 : 0;
  }

  /** @param {number[]} cell */
  centre([row, col]) {
    const centre = [col + 0.5, row + 0.5];
    if (this.hexagons) {
      const { axis } = this.hexagons;
      const line = axis ? col : row;
      centre[axis] += this.shift(line);
      centre[1 - axis] = line * HEX_PITCH + HEX_RADIUS;
    }
    return centre;
  }

  /**
   * The cell that would cover a point if the grid had no edges.
   * @param {number} x
   * @param {number} y
   * @returns {Cell}
   */
  cellAt(x, y) {
    let col = Math.floor(x);
    let row = Math.floor(y);
    if (this.hexagons) {
      const inRows = this.hexagons.axis === 0;
      const across = (inRows ? y : x) - HEX_RADIUS;
      const before = Math.floor(across / HEX_PITCH);
      // The nearest centre is in one of the two lines on either side.
      for (let line = before, least = Infinity; line <= before + 1; line++) {
        const along = (inRows ? x : y) - this.shift(line);
        const gapAlong = along - Math.floor(along) - 0.5;
        const gapAcross = across - line * HEX_PITCH;
        const gap = gapAlong * gapAlong + gapAcross * gapAcross;
        if (gap >= least) continue;
        least = gap;
        col = inRows ? Math.floor(along) : line;
        row = inRows ? line : Math.floor(along);
      }
    }
    return [row, col];
  }

  /** @param {Cell} cell */
  holds(cell) {
    return cell[0] >= 0 && cell[0] < this.rows && cell[1] >= 0 && cell[1] < this.cols;
  }

  /**
   * The nearest cell on the grid.
   * @param {number[]} cell
   * @returns {Cell}
   */
  inside([row, col]) {
    return [clamp(row, 0, this.rows - 1), clamp(col, 0, this.cols - 1)];
  }

  /**
   * The first and the last of a rectangle of cells that covers a box.
   * @param {Box} box
   */
  span([left, top, right, bottom]) {
    const corners = [left, right].flatMap((x) => [top, bottom].map((y) => this.cellAt(x, y)));
    const slack = this.hexagons ? 1 : 0;
    const [rows, cols] = [0, 1].map((axis) => corners.map((cell) => cell[axis]));
    return [
      this.inside([Math.min(...rows) - slack, Math.min(...cols) - slack]),
      this.inside([Math.max(...rows) + slack, Math.max(...cols) + slack]),
    ];
  }

  /**
   * A cell's corners, with the first again at the end.
   * @param {Cell} cell
   * @returns {Point[]}
   */
  outline(cell) {
    const [x, y] = this.centre(cell);
    const [sides, radius, turn] = this.hexagons ? [6, HEX_RADIUS, this.hexagons.axis / 2] : [4, Math.SQRT1_2, 0.5];
    return Array.from({ length: sides + 1 }, (_, corner) => {
      const angle = ((corner + turn) * 2 * Math.PI) / sides;
      return [x + radius * Math.sin(angle), y + radius * Math.cos(angle)];
    });
  }
}
