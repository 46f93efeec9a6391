/* Says what the current instruction is, what it is for, and what it has just written. */
import { noteOf } from "./code.js";
import { byId, make } from "./dom.js";
import { blockName, coloured, summarise } from "./labels.js";
import { changedLanes } from "./moment.js";
import { cellName, recording } from "./view.js";

/** @import { Label, Lane, Step } from "./recording.js" */

const ENDINGS = {
    returned: "",
    truncated: "The trace stops here, before the call returns.",
    faulted: "The kernel faulted after this step.",
};

/** The changed lanes of each destination. Several slices of ZA count as their tile. @param {Step} step */
function destinations({ writes }) {
    const found = /** @type {Map<string, Lane[]>} */ (new Map());
    const slices = writes.filter((write) => write.bank === "za").length;
    for (const write of writes) {
        const name = slices > 1 && write.bank === "za" ? write.name.replace(/[hv](\.\w)\[\d+\]$/, "$1") : write.name;
        const lanes = changedLanes(write);
        if (lanes.length > 0) found.set(name, [...(found.get(name) ?? []), ...lanes]);
    }
    return found;
}

/** @param {[number, number]} place @returns {Label} */
const labelInC = ([row, column]) => ({ text: cellName("C", row, column), role: "C", matrix: "C", row, column });

/** @param {string} name @param {Lane[]} lanes */
function effectOn(name, lanes) {
    const on = lanes.filter((lane) => lane.value === 1).length;
    const what = lanes[0].write?.bank === "mask" ? `${on} of ${lanes.length} lanes on` : summarise(lanes);
    const cells = lanes.flatMap(({ elementOfC }) => (elementOfC ? [elementOfC] : []));
    const place = (cells.length === lanes.length && blockName(cells.map(labelInC))) || name;
    return make("span", "", ...coloured(`${place} ← ${what}`));
}

/** @param {Step | null} step */
export function showNow(step) {
    const entry = step && recording.listing[step.entry];
    const ending = step?.number === recording.stepCount ? ENDINGS[recording.ending] : "";
    byId("asm").textContent = entry ? entry.text.replace(/\s+/, " ") : "Before the first instruction";
    byId("note").textContent = entry ? noteOf(entry) : "Press → to step, or m for the next multiply.";
    const effects = step ? [...destinations(step)].map(([name, lanes]) => effectOn(name, lanes)) : [];
    if (step?.writes.length && effects.length === 0) effects.push(make("span", "", "No lane changes."));
    byId("effect").replaceChildren(...effects, ...(ending ? [make("strong", "", ending)] : []));
}
