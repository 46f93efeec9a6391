/* Walks back from a value to the products that it holds and the steps that made it. */
import { cellName, recording } from "./view.js";

/** @import { Lane, Write } from "./recording.js" */
/** @import { Selection } from "./view.js" */

/**
 * @typedef {object} History
 * @property {Lane | null} lane the value that is explained
 * @property {Lane[]} terms where each product was made; its first two sources are the factors
 * @property {number[]} steps ascending
 * @property {Set<string>} elements the names of those that went into it
 * @property {boolean} complete
 */

/** More than this would keep a click waiting. */
const MOST_LANES = 50000;

/** A lane where its value was written, rather than where a later step left it alone. @param {Lane} lane */
export function origin(lane) {
    while (lane.made === "kept" && lane.sources.length > 0) lane = lane.sources[0];
    return lane;
}

/** @param {Write} write */
export const lanesOf = (write) => Array.from({ length: write.count }, (_, i) => write.lane(i));

/** The last value that the whole run stores to an element of C. @param {number} row @param {number} column */
export function finalStore(row, column) {
    const step = recording.storesTo(row, column).at(-1);
    return step === undefined ? null : recording.stateAfter(step).stored(row, column);
}

/** Scaling by alpha or beta is a multiplication too, but adds no term. @param {Lane} lane @param {Lane[]} sources */
function makesTerm(lane, sources) {
    if ((lane.made !== "product" && lane.made !== "multiply-add") || sources.length < 2) return false;
    return sources.slice(0, 2).every(({ label }) => label && label.text !== "alpha" && label.text !== "beta");
}

/** @param {Lane | null} start @returns {History} */
export function historyOf(start) {
    const [terms, steps, elements] = [/** @type {Lane[]} */ ([]), new Set(), new Set()];
    const pending = start ? [start] : [];
    const seen = new Set();
    for (let lane = pending.pop(); lane && seen.size < MOST_LANES; lane = pending.pop()) {
        if (seen.has(lane.key)) continue;
        seen.add(lane.key);
        const { sources, label } = lane;
        if (lane.step > 0 && lane.made !== "kept") steps.add(lane.step);
        if (label?.role === "A" || label?.role === "B") elements.add(cellName(label.matrix, label.row, label.column));
        if (makesTerm(lane, sources)) terms.push(lane);
        pending.push(...sources);
    }
    return {
        lane: start,
        terms: terms.sort((x, y) => x.step - y.step || x.index - y.index),
        steps: [...steps].sort((x, y) => x - y),
        elements,
        complete: seen.size < MOST_LANES,
    };
}

/** @type {WeakMap<Selection, History>} */
const histories = new WeakMap();

/**
 * An element of C is explained by its last store, whatever the step. One that is never stored has its fullest sum.
 * @param {Selection} selection
 * @param {import("./moment.js").Moment} moment
 */
export function historyOfSelection(selection, moment) {
    const known = histories.get(selection);
    if (known) return known;
    const { lane, cell } = selection;
    const settled = lane ?? (cell.matrix === "C" ? finalStore(cell.row, cell.column) : null);
    if (!settled && cell)
        return historyOf(moment.sums.get(cellName(cell.matrix, cell.row, cell.column))?.fullest ?? null);
    const history = historyOf(settled);
    histories.set(selection, history);
    return history;
}
