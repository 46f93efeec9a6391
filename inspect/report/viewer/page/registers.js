/* Shows the registers as lanes. Those that are in use come first, so that they are in view without scrolling. */
import { byId, make, offerTips } from "./dom.js";
import { origin } from "./history.js";
import { briefLabel, briefNumber, hueOf, tipFor } from "./labels.js";
import { isLit } from "./moment.js";
import { update, view } from "./view.js";

/** @import { Lane, Write } from "./recording.js" */
/** @import { Moment } from "./moment.js" */
/** @typedef {{ write: Write, lanes: Lane[], use: string }} Register */

const MOST_ACROSS = 16;
/** In pixels, as panels.css has them. */
const SIZE = { vector: 26, mask: 16, scalars: 20, name: 66, scalar: 200, character: 5.5 };

const pane = byId("registers");
/** @type {WeakMap<EventTarget, Lane>} */
const laneOfButton = new WeakMap();
/** Rows by all that they depend on: a step changes few of them. @type {Map<string, HTMLElement>} */
let rows = new Map();
/** The widest vector so far, in bytes. A narrower one is drawn shorter. */
let widest = 16;

/** @param {Write} write */
function lanesAcross({ bank, count, laneBytes }) {
    if (bank === "general") return count;
    if (bank === "mask") return Math.min(count, 4 * MOST_ACROSS);
    return Math.min(MOST_ACROSS, Math.max(count, widest / laneBytes));
}

/** @param {Write} write */
const heightOf = (write) => Math.ceil(write.count / lanesAcross(write)) * SIZE[write.bank === "mask" ? "mask" : "vector"];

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
function makeRow({ write, lanes }, width) {
    const across = lanesAcross(write);
    const laneWidth = ((write.bank === "general" ? SIZE.scalar : width) - SIZE.name) / across - 2;
    const buttons = lanes.map((lane) => laneButton(lane, Math.max(2, Math.floor(laneWidth / SIZE.character))));
    const strip = make("div", "lanes", ...buttons);
    strip.style.setProperty("--lanes", `${across}`);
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

/**
 * Parts the registers that fit in some room, those of this step and then the freshest, from the rest.
 * @param {Register[]} registers @param {number} room @param {(write: Write) => number} sizeOf
 */
function partByUse(registers, room, sizeOf) {
    const holdsData = (/** @type {Register} */ r) => r.write.bank === "mask" || r.lanes.some((lane) => lane.label);
    const rank = (/** @type {Register} */ r) => (r.use ? 2 : Number(holdsData(r)));
    const first = new Set();
    for (const register of registers.toSorted((x, y) => rank(y) - rank(x) || y.write.step - x.write.step)) {
        room -= sizeOf(register.write);
        if (room >= 0 || register.use) first.add(register);
    }
    return [registers.filter((r) => first.has(r)), registers.filter((r) => !first.has(r))];
}

/** @param {Moment} moment @returns {Register[]} */
function registersOf({ registers, step }) {
    return registers.map(({ write, lanes }) => {
        if (write.bank === "vector") widest = Math.max(widest, write.count * write.laneBytes);
        const isRead = step?.reads.some(({ bank, number }) => bank === write.bank && number === write.number);
        return { write, lanes, use: write.step === step?.number ? "written" : isRead ? "read" : "" };
    });
}

/** @param {Moment} moment */
export function showRegisters(moment) {
    const [all, width, earlier] = [registersOf(moment), pane.clientWidth, rows];
    rows = new Map();
    const rowOf = (/** @type {Register} */ register) => {
        const key = [register.write.step, register.write.index, view.numbers, widest, width].join();
        const row = earlier.get(key) ?? makeRow(register, width);
        rows.set(key, row);
        light(row, register, moment);
        return row;
    };
    const isScalar = (/** @type {Register} */ { write }) => write.bank === "general";
    const vectors = partByUse(all.filter((r) => !isScalar(r)), pane.clientHeight - SIZE.scalars - 4, heightOf);
    const scalars = partByUse(all.filter(isScalar), width - 8, () => SIZE.scalar);
    const [scrolled, focused] = [pane.scrollTop, document.activeElement];
    const [usedScalars, otherScalars] = scalars.map((part) => make("div", "scalars", ...part.map(rowOf)));
    pane.replaceChildren(usedScalars, ...vectors.flat().map(rowOf), otherScalars);
    if (all.length === 0) pane.replaceChildren(make("p", "quiet", "No register has been written yet."));
    pane.scrollTop = scrolled;
    if (focused instanceof HTMLElement && pane.contains(focused)) focused.focus({ preventScroll: true });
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
