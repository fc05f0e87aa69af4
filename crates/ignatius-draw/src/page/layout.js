// Where cells lie, as squares or as hexagons. Neighbours' centres are 1 apart.

const HEX_PITCH = Math.sqrt(3) / 2;
const HEX_RADIUS = 1 / Math.sqrt(3);

class Layout {
  /** @param {CaseData} data */
  constructor({ rows, cols, hexagons }) {
    this.counts = [cols, rows];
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

  /**
   * The cell that covers a point, or null.
   * @param {number[]} point
   * @returns {Cell | null}
   */
  cellAt(point) {
    const place = point.map(Math.floor);
    if (this.hexagons) {
      const { axis } = this.hexagons;
      const before = Math.floor((point[1 - axis] - HEX_RADIUS) / HEX_PITCH);
      let least = Infinity;
      for (const line of [before, before + 1]) {
        const along = point[axis] - this.shift(line);
        const gap = (along - Math.floor(along) - 0.5) ** 2 + (point[1 - axis] - HEX_RADIUS - line * HEX_PITCH) ** 2;
        if (gap < least) [least, place[axis], place[1 - axis]] = [gap, Math.floor(along), line];
      }
    }
    return place.every((index, axis) => index >= 0 && index < this.counts[axis]) ? [place[1], place[0]] : null;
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

