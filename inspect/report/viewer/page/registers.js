/* Shows the registers as lanes. Those that are in use come first, so that they are in view without scrolling. */
import { byId, make, offerTips } from "./dom.js";
import { origin } from "./history.js";
import { briefLabel, briefNumber, hueOf, tipFor } from "./labels.js";
import { isLit } from "./moment.js";
import { recording, update, view } from "./view.js";

/** @import { Lane, Write } from "./recording.js" */
/** @import { Moment } from "./moment.js" */
/** @typedef {{ write: Write, lanes: Lane[], across: number, use: string }} Register */

const MOST_ACROSS = 16;
/** In pixels, as panels.css has them. */
const SIZE = { vector: 26, mask: 16, scalars: 20, name: 66, character: 5.5, largeCharacter: 6.5 };
const ROOMY_LANE = 110;
const SCALARS_ACROSS = 3;
const MOST_WRITTEN_AT_ONCE = 8;

const pane = byId("registers");
/** @type {WeakMap<EventTarget, Lane>} */
const laneOfButton = new WeakMap();
/** Rows by all that they depend on: a step changes few of them. @type {Map<string, HTMLElement>} */
let rows = new Map();

/**
 * Lays lanes out so that a narrow vector is shorter than a wide one, and a mask's bits stand over their lanes.
 * @param {Write} write @param {Lane[]} lanes @param {number} widest vector in use, in bytes
 */
function arrange({ bank, count, laneBytes }, lanes, widest) {
    if (bank === "general") return { lanes, across: count };
    if (bank !== "mask") return { lanes, across: Math.min(MOST_ACROSS, Math.max(count, widest / laneBytes)) };
    if (recording.isa !== "x86") return { lanes, across: Math.min(count, 4 * MOST_ACROSS) };
    const elements = widest / (recording.type === "f64" ? 8 : 4);
    const across = lanes.slice(elements).some((lane) => lane.value) ? count : elements;
    return { lanes: lanes.slice(0, across), across };
}

/** @param {Register} register */
const heightOf = ({ write, lanes, across }) =>
    Math.ceil(lanes.length / across) * SIZE[write.bank === "mask" ? "mask" : "vector"];

/** @param {Lane} lane @param {number} room in characters */
function laneButton(lane, room) {
    const { label, value } = lane;
    const text = label && !view.numbers ? briefLabel(label, room) : briefNumber(value, room);
    const button = make("button", label ? `lane ${hueOf(label)}` : "lane", text);
    button.classList.toggle("address", label?.role === "address");
    button.classList.toggle("on", lane.write?.bank === "mask" && value === 1);
    button.setAttribute("aria-label", tipFor(lane));
    laneOfButton.set(button, lane);
    return button;
}

/** @param {Register} register @param {number} width of the pane */
function makeRow({ write, lanes, across }, width) {
    const laneWidth = ((write.bank === "general" ? width / SCALARS_ACROSS : width) - SIZE.name) / across - 2;
    const room = Math.max(2, Math.floor(laneWidth / (laneWidth > ROOMY_LANE ? SIZE.largeCharacter : SIZE.character)));
    const buttons = lanes.map((lane) => laneButton(lane, room));
    const strip = make("div", "lanes", ...buttons);
    strip.style.setProperty("--lanes", `${across}`);
    strip.classList.toggle("roomy", laneWidth > ROOMY_LANE);
    const row = make("div", `register ${write.bank}`, make("span", "name", write.name), strip);
    row.dataset.register = write.name;
    return row;
}

/** @param {HTMLElement} row @param {Register} register @param {Moment} moment */
function light(row, { lanes, use }, moment) {
    const picked = view.selection?.lane && origin(view.selection.lane).key;
    row.classList.toggle("read", use === "read");
    row.classList.toggle("written", use === "written");
    row.querySelectorAll(".lane").forEach((button, i) => {
        button.classList.toggle("lit", use !== "" && isLit(moment, lanes[i]));
        button.classList.toggle("chosen", !!picked && origin(lanes[i]).key === picked);
    });
}

/** @param {{ write: Write, lanes: Lane[] }} register */
const holdsSomething = ({ write, lanes }) => lanes.some((lane) => (write.bank === "mask" ? lane.value : lane.label));

/**
 * Parts the registers that fit in some room, those of this step and then the freshest, from the rest.
 * @param {Register[]} registers @param {number} room @param {(register: Register) => number} sizeOf
 */
function partByUse(registers, room, sizeOf) {
    const ranks = new Map(registers.map((r) => [r, r.use ? 2 : Number(holdsSomething(r))]));
    const rank = (/** @type {Register} */ r) => ranks.get(r) ?? 0;
    const first = new Set();
    for (const register of registers.toSorted((x, y) => rank(y) - rank(x) || y.write.step - x.write.step)) {
        room -= sizeOf(register);
        if (register.use || (room >= 0 && rank(register) > 0)) first.add(register);
    }
    return [registers.filter((r) => first.has(r)), registers.filter((r) => !first.has(r))];
}

/** @param {Moment} moment @returns {Register[]} */
function registersOf({ registers, step }) {
    const vectors = registers.filter((register) => register.write.bank === "vector");
    const inUse = vectors.some(holdsSomething) ? vectors.filter(holdsSomething) : vectors;
    const widest = Math.max(16, ...inUse.map(({ write }) => write.count * write.laneBytes));
    // Entering streaming mode zeroes every register, and those would bury the ones that the kernel uses.
    const isWiped = (/** @type {Write} */ { step, bank }) =>
        bank === "zt0" || registers.filter(({ write }) => write.step === step).length > MOST_WRITTEN_AT_ONCE;
    return registers.flatMap(({ write, lanes }) => {
        const isRead = step?.reads.some(({ bank, number }) => bank === write.bank && number === write.number);
        const use = write.step === step?.number ? "written" : isRead ? "read" : "";
        if (use !== "read" && !holdsSomething({ write, lanes }) && isWiped(write)) return [];
        return { write, use, ...arrange(write, lanes, widest) };
    });
}

/** @param {Moment} moment */
export function showRegisters(moment) {
    const [all, width, height, earlier] = [registersOf(moment), pane.clientWidth, pane.clientHeight, rows];
    rows = new Map();
    const rowOf = (/** @type {Register} */ register) => {
        const key = [register.write.step, register.write.index, register.across, view.numbers, width].join();
        const row = earlier.get(key) ?? makeRow(register, width);
        rows.set(key, row);
        light(row, register, moment);
        return row;
    };
    const isScalar = (/** @type {Register} */ { write }) => write.bank === "general";
    const vectors = partByUse(
        all.filter((r) => !isScalar(r)),
        height - SIZE.scalars - 4,
        heightOf,
    );
    const scalars = partByUse(all.filter(isScalar), SCALARS_ACROSS, () => 1);
    // Rows are put in order by style: moving them in the document would have all their lanes laid out again.
    [scalars[0], ...vectors, scalars[1]].flat().forEach((register, place) => {
        const row = rowOf(register);
        row.style.order = `${place}`;
        if (!row.isConnected) pane.append(row);
    });
    for (const [key, row] of earlier) if (!rows.has(key)) row.remove();
}

export function setUpRegisters() {
    const laneAt = (/** @type {Event} */ { target }) => (target ? laneOfButton.get(target) : undefined);
    pane.addEventListener("click", (event) => {
        const lane = laneAt(event);
        if (lane) update({ selection: { lane } });
    });
    offerTips(pane, (event) => {
        const lane = laneAt(event);
        return lane && tipFor(lane);
    });
}
