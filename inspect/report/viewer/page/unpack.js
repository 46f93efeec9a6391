/* Gives the page its Recording, from the JSON that glassmm put in it. */
import { PackedSteps } from "./packed-steps.js";

/** @typedef {import("./recording.js").Lane} Lane */
/** @typedef {import("./recording.js").Write} Write */

const ZA_ROW_BYTES = 256;
const DEEDS = { multiplies: 1, stores: 2 };

/**
 * Steps of one form write to the same places, so only the last of each matters to the machine's state.
 * @param {PackedSteps} steps @param {number} last @returns {number[]} the latest first
 */
function lastOfEachForm(steps, last) {
    const { forms, tuples } = steps.packed;
    const seen = new Uint8Array(tuples.length);
    const found = [];
    for (let step = last; step > 0; step--) {
        if (!seen[forms[step - 1]]) found.push(step);
        seen[forms[step - 1]] = 1;
    }
    return found;
}

/**
 * The last write to each register and each slice of ZA, the latest first.
 * @param {PackedSteps} steps @param {number} last
 */
function lastWrites(steps, last) {
    const { tuples } = steps.packed;
    const seen = new Set();
    const writes = [];
    for (const step of lastOfEachForm(steps, last)) {
        for (const [index, operand] of tuples[steps.form(step)[4]].entries()) {
            const [, bank, number, , , , , low, offsets] = tuples[operand];
            const place = tuples[offsets].length ? -1 - offsets : bank * 64 + number;
            if (low >= 0 || seen.has(place)) continue;
            seen.add(place);
            writes.push(steps.writes(step)[index]);
        }
    }
    return writes;
}

/** @param {PackedSteps} steps @returns {Map<string, Lane[]>} by "row,column", in the order of the run */
function indexStores(steps) {
    const stores = new Map();
    for (let step = 1; steps.packed.matrices && step <= steps.packed.forms.length; step++) {
        if (!(steps.form(step)[1] & DEEDS.stores)) continue;
        for (const write of steps.writes(step)) {
            for (let index = 0; write.bank === "memory" && index < write.count; index++) {
                const lane = write.lane(index);
                const element = lane.active ? lane.elementOfC?.join() : null;
                if (!element) continue;
                if (!stores.has(element)) stores.set(element, []);
                stores.get(element).push(lane);
            }
        }
    }
    return stores;
}

/**
 * @param {PackedSteps} steps @param {number} last @param {(row: number, column: number) => Lane[]} storesTo
 * @returns {import("./recording.js").State}
 */
function stateAfter(steps, last, storesTo) {
    const writes = lastWrites(steps, last);
    /** @type {Map<number, [Write, number]>} */
    const za = new Map();
    for (const write of writes.filter(({ bank }) => bank === "za").reverse())
        write.offsets.forEach((offset, lane) => za.set(offset, [write, lane]));
    const size = steps.elementBytes;
    return {
        registers: writes
            .filter(({ bank }) => bank !== "za")
            .sort((a, b) => a.bank.localeCompare(b.bank) || a.number - b.number),
        zaCell(tile, row, column) {
            const found = za.get((row * size + tile) * ZA_ROW_BYTES + column * size);
            return found ? found[0].lane(found[1]) : null;
        },
        stored(row, column) {
            const lanes = storesTo(row, column);
            let count = lanes.length;
            while (count && lanes[count - 1].step > last) count--;
            return lanes[count - 1] ?? null;
        },
    };
}

/** @param {PackedSteps} steps @param {number} number @returns {import("./recording.js").Step} */
function unpackStep(steps, number) {
    const [instruction, deeds, , , , readList] = steps.form(number);
    const reads = steps.operands(number, readList);
    return {
        number,
        entry: steps.packed.entryOf[instruction],
        multiplies: Boolean(deeds & DEEDS.multiplies),
        stores: Boolean(deeds & DEEDS.stores),
        writes: steps.writes(number),
        reads: reads.filter(({ bank }) => bank !== "memory"),
        loads: reads
            .flatMap((read) => read.lanes.map((_, index) => read.lane(index)))
            .filter((lane) => lane.active)
            .map((lane) => ({ address: lane.address ?? "", label: lane.label })),
    };
}

/** @returns {import("./recording.js").Recording} */
export function readRecording() {
    /** @type {import("./packed.js").Packed} */
    const packed = JSON.parse(document.getElementById("recording")?.textContent ?? "");
    const steps = new PackedSteps(packed);
    const stores = indexStores(steps);
    const storesTo = (/** @type {number} */ row, /** @type {number} */ column) => stores.get(`${row},${column}`) ?? [];
    /** @param {import("./recording.js").MatrixName} name @returns {import("./recording.js").Matrix} */
    const matrix = (name) => ({
        rows: packed.matrices?.[name].rows ?? 0,
        columns: packed.matrices?.[name].columns ?? 0,
        value: (row, column) => steps.element(name, row, column),
    });
    return {
        ...packed,
        matrices: packed.matrices && { A: matrix("A"), B: matrix("B"), C: matrix("C") },
        zaSide: packed.zaBytes / steps.elementBytes,
        zaElementBytes: steps.elementBytes,
        stepCount: packed.forms.length,
        step: (number) => unpackStep(steps, number),
        stateAfter: (number) => stateAfter(steps, number, storesTo),
        entryOf: (number) => packed.entryOf[steps.form(number)[0]],
        multiplies: (number) => Boolean(steps.form(number)[1] & DEEDS.multiplies),
        stores: (number) => Boolean(steps.form(number)[1] & DEEDS.stores),
        storesTo: (row, column) => [...new Set(storesTo(row, column).map((lane) => lane.step))],
    };
}
