// A mask with `wall: 1`. Its user writes 0 for open ground and 1 for a wall, while the module's grid
// weighs open ground 1. Any other weight is the same to both.

/** @type {(weight: number | bigint) => number | bigint} */
export function toModule(weight) {
  if (Number(weight) === 1) return -1;
  return Number(weight) === 0 ? 1 : weight;
}

/** @type {(weight: number) => number} */
export const toUser = (weight) => (weight === 1 ? 0 : weight);
