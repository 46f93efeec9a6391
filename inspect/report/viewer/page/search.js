/* Binary search, by which a step finds its state without replaying the steps before it. */

/**
 * How many of the first items pass a test that, once it fails, fails for all the rest.
 * @param {number} count
 * @param {(index: number) => boolean} passes
 */
export function countPassing(count, passes) {
    let [low, high] = [0, count];
    while (low < high) {
        const middle = (low + high) >>> 1;
        if (passes(middle)) low = middle + 1;
        else high = middle;
    }
    return low;
}

/**
 * The nearest of some rising steps that lies after a step, or before it.
 * @param {number[]} steps
 * @param {number} step
 * @param {number} direction 1 or -1
 * @returns {number | undefined}
 */
export function neighbour(steps, step, direction) {
    if (direction > 0) return steps[countPassing(steps.length, (i) => steps[i] <= step)];
    return steps[countPassing(steps.length, (i) => steps[i] < step) - 1];
}
