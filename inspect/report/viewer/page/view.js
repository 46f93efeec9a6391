/* What the user is looking at. Every control changes it through `update`, and every panel draws from it. */
import { clamp } from "./dom.js";
import { readRecording } from "./unpack.js";

/** @import { Lane, MatrixName } from "./recording.js" */
/** @typedef {{ matrix: MatrixName, row: number, column: number }} Cell */
/** @typedef {{ lane: Lane, cell?: undefined } | { cell: Cell, lane?: undefined }} Selection */

export const recording = readRecording();

export const view = {
    step: 0,
    selection: /** @type {Selection | null} */ (null),
    /** Whether lanes and cells show numbers in place of labels. */
    numbers: !recording.matrices,
};

/** @type {(() => void)[]} */
const watchers = [];

/** @param {() => void} watcher */
export function watch(watcher) {
    watchers.push(watcher);
}

/** With no changes, it only draws again. @param {Partial<typeof view>} [changes] */
export function update(changes) {
    Object.assign(view, changes);
    view.step = clamp(Math.trunc(view.step) || 0, 0, recording.stepCount);
    for (const watcher of watchers) watcher();
}

/** @param {number | undefined} step */
export function goTo(step) {
    if (step !== undefined) update({ step });
}

/** The steps that pass a test, ascending. @param {(step: number) => boolean} passes */
export function stepsWhere(passes) {
    const steps = [];
    for (let step = 1; step <= recording.stepCount; step++) if (passes(step)) steps.push(step);
    return steps;
}

export const multiplySteps = stepsWhere((step) => recording.multiplies(step));
export const storeSteps = stepsWhere((step) => recording.stores(step));

/** @param {Cell} cell */
export function isInMatrices({ matrix, row, column }) {
    const size = recording.matrices?.[matrix];
    return size !== undefined && row >= 0 && row < size.rows && column >= 0 && column < size.columns;
}

/** @param {string | null} matrix @param {number} row @param {number} column */
export const cellName = (matrix, row, column) => `${matrix}[${row}][${column}]`;
