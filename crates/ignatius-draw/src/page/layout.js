// Where cells lie, as squares or as hexagons. Neighbours' centres are 1 apart.

const HEX_PITCH = Math.sqrt(3) / 2;
const HEX_RADIUS = 1 / Math.sqrt(3);

class Layout {
  /** @param {CaseData} data */
  constructor({ rows, cols, hexagons }) {
    this.rows = rows;
    this.cols = cols;
    this.hexagons = hexagons;
  }

  /** How far a line of hexagons is moved along itself. Axial lines move further and further. */
  shift(line) {
    const { shifts } = this.hexagons;
    return (shifts[2] > shifts[0] ? line : shifts[line & 1]) / 2;
  }

  /** @param {number[]} cell */
  centre([row, col]) {
    const place = [col, row];
    const centre = place.map((index) => index + 0.5);
    if (this.hexagons) {
      const { axis } = this.hexagons;
      centre[axis] += this.shift(place[1 - axis]);
      centre[1 - axis] = place[1 - axis] * HEX_PITCH + HEX_RADIUS;
    }
    return centre;
  }

  /** The place, counted row by row, of the cell that covers a point; or -1. It is called for every pixel. */
  indexAt(x, y) {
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
    return col >= 0 && col < this.cols && row >= 0 && row < this.rows ? row * this.cols + col : -1;
  }

  /** The outline of a hexagon. */
  outline(cell) {
    const [x, y] = this.centre(cell);
    return Array.from({ length: 7 }, (_, corner) => {
      const angle = ((corner + this.hexagons.axis / 2) * Math.PI) / 3;
      return [x + HEX_RADIUS * Math.sin(angle), y + HEX_RADIUS * Math.cos(angle)];
    });
  }
}

