// From the module's cells to the user's, which in a stack are [plane, row, col].
import { PITCH } from "./check.js";
/** @import { Shape } from "./check.js" */
/** @import * as api from "./ignatius.js" */

/**
 * It changes the cells in place. Those of a flat grid stay as they are.
 * @type {<Cells extends number[][]>(cells: Cells, shape: Shape) => Cells}
 */
export function placed(cells, { [PITCH]: pitch }) {
  if (pitch === undefined) return cells;
  for (const cell of cells) {
    // A point of a line may lie up to half a cell above its plane's first centres.
    const plane = Math.floor((cell[0] + 0.5) / pitch);
    cell.splice(0, 1, plane, cell[0] - plane * pitch);
  }
  return cells;
}

/** @type {(route: api.Route | null, shape: Shape) => api.Route | null} */
export function placedRoute(route, shape) {
  if (route) {
    placed(route.cells, shape);
    placed(route.waypoints, shape);
    if (route.points) placed(route.points, shape);
  }
  return route;
}
