/* Works out what lights up at a step, and how far each sum has grown. */
import { lanesOf, origin } from "./history.js";
import { ksOf } from "./labels.js";
import { cellName, recording } from "./view.js";

/** @import { Label, Lane, State, Step, Write } from "./recording.js" */

/**
 * @typedef {object} Sum an element's terms, which may be spread over several lanes
 * @property {Lane} fullest
 * @property {number} terms in all of them
 */

/**
 * @typedef {object} Moment
 * @property {Step | null} step null before the first
 * @property {State} state
 * @property {{ write: Write, lanes: Lane[] }[]} registers
 * @property {(Lane | null)[][]} tiles each row by row
 * @property {Map<string, import("./view.js").Cell>} litCells by name
 * @property {Set<string>} litLanes the keys of those that the step reads or changes
 * @property {Map<string, Sum>} sums of what the registers and ZA hold, by the element's name
 */

/** The lanes that a write changed. @param {Write} write */
export const changedLanes = (write) => lanesOf(write).filter((lane) => lane.active && lane.made !== "kept");

/** @param {Moment} moment @param {Lane} lane */
export const isLit = (moment, lane) => moment.litLanes.has(lane.key) || moment.litLanes.has(origin(lane).key);

/** @param {Step | null} step */
function lightsOf(step) {
    const litCells = /** @type {Moment["litCells"]} */ (new Map());
    const litLanes = /** @type {Set<string>} */ (new Set());
    const lightCell = (/** @type {Pick<Label, "matrix" | "row" | "column"> & { role?: string } | null} */ label) => {
        if (!label?.matrix || label.role === "address") return;
        const { matrix, row, column } = label;
        litCells.set(cellName(matrix, row, column), { matrix, row, column });
    };
    for (const load of step?.loads ?? []) lightCell(load.label);
    for (const lane of step?.writes.flatMap(changedLanes) ?? []) {
        for (const touched of [lane, ...lane.sources]) {
            litLanes.add(touched.key);
            lightCell(touched.label);
        }
        if (lane.elementOfC) lightCell({ matrix: "C", row: lane.elementOfC[0], column: lane.elementOfC[1] });
    }
    return { litCells, litLanes };
}

/** @param {State} state */
function tilesOf(state) {
    const side = recording.zaSide;
    return Array.from({ length: side ? recording.zaElementBytes : 0 }, (_, tile) =>
        Array.from({ length: side * side }, (_, i) => state.zaCell(tile, Math.floor(i / side), i % side)),
    );
}

/** @param {(Lane | null)[]} lanes */
function sumsIn(lanes) {
    const parts = /** @type {Map<string, { lane: Lane, ks: number[] }[]>} */ (new Map());
    for (const lane of lanes) {
        const label = lane?.label;
        if (!lane || label?.role !== "sum") continue;
        const name = cellName("C", label.row, label.column);
        parts.set(name, [...(parts.get(name) ?? []), { lane, ks: ksOf(label) }]);
    }
    const sums = /** @type {Map<string, Sum>} */ (new Map());
    for (const [name, held] of parts) {
        const fullest = held.reduce((x, y) => (y.ks.length > x.ks.length ? y : x));
        const terms = held.length > 1 ? new Set(held.flatMap(({ ks }) => ks)).size : fullest.ks.length;
        sums.set(name, { fullest: fullest.lane, terms });
    }
    return sums;
}

/** @param {number} number @returns {Moment} */
export function momentAt(number) {
    const step = number > 0 ? recording.step(number) : null;
    const state = recording.stateAfter(number);
    const registers = state.registers.map((write) => ({ write, lanes: lanesOf(write) }));
    const tiles = tilesOf(state);
    const sums = sumsIn([...tiles.flat(), ...registers.flatMap(({ lanes }) => lanes)]);
    return { step, state, registers, tiles, sums, ...lightsOf(step) };
}
