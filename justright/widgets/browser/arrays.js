/** @file Array utilities. */

/**
 * Return the index of the value that is nearest to `target`. The first index wins a tie.
 *
 * @param {number[]} values
 * @param {number} target
 * @returns {number}
 */
export function findNearestIndex(values, target) {
  const distances = values.map((value) => Math.abs(value - target));
  return distances.indexOf(Math.min(...distances));
}
