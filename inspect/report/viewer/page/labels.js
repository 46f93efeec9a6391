/* Colours labels, and shortens labels and numbers to the room that there is. */
import { make } from "./dom.js";
import { cellName, recording } from "./view.js";

/** @import { Label, Lane } from "./recording.js" */

const HUES = /** @type {const} */ ({ A: "a", B: "b", C: "c" });

/** @param {{ matrix: Label["matrix"] }} label @returns {import("./theme.js").Hue} */
export const hueOf = ({ matrix }) => (matrix ? HUES[matrix] : "other");

/** The list after "k=" in the label of a sum; a lone product has its k in A's column. @param {Label} label */
function kList(label) {
    if (label.role !== "sum") return undefined;
    return (/\{k=([^}]*)\}/.exec(label.text) ?? /A\[\d+\]\[(\d+)\]/.exec(label.text))?.[1];
}

/** Neighbouring sums mostly have the same list. */
let lastList = { text: "", ks: /** @type {number[]} */ ([]) };

/** Each k that a sum's label names, as in "0,2,5..7" or "0..896:64". @param {Label | null | undefined} label */
export function ksOf(label) {
    const text = (label && kList(label)) ?? "";
    if (text === lastList.text) return lastList.ks;
    const ks = [];
    for (const [, first, last = first, stride = 1] of text.matchAll(/(\d+)(?:\.\.(\d+)(?::(\d+))?)?/g))
        for (let k = Number(first); k <= Number(last); k += Number(stride)) ks.push(k);
    lastList = { text, ks };
    return ks;
}

/**
 * How deep a cell's colour is: a sum deepens as it gains terms.
 * @param {Label | null | undefined} label @param {number} terms
 */
export function depthOf(label, terms = ksOf(label).length) {
    if (!label) return 0;
    if (label.role !== "sum" || !recording.matrices) return 0.25;
    return 0.14 + 0.4 * Math.min(1, terms / recording.matrices.A.columns);
}

/** A float with no more digits than tell it from its neighbours. @param {number} value */
function shortest(value) {
    if (recording.type !== "f32" || Number.isInteger(value)) return value;
    const candidates = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
    return candidates.find((candidate) => Math.fround(candidate) === value) ?? value;
}

/** @param {number | string | null} value @param {number} room in characters */
export function briefNumber(value, room) {
    if (value === null) return "";
    if (typeof value === "string") return value.length > room ? `…${value.slice(1 - room)}` : value;
    const whole = `${shortest(value)}`;
    if (whole.length <= room) return whole;
    let text = "";
    for (let digits = Math.min(room, 7); digits > 0; digits--) {
        const rounded = Number(value.toPrecision(digits));
        text = (`${rounded}`.length <= room ? `${rounded}` : rounded.toExponential()).replace("e+", "e");
        if (text.length <= room) break;
    }
    return text;
}

/** A label on at most two lines. @param {Label} label @param {number} room in characters */
export function briefLabel(label, room) {
    const { text, role, matrix, row, column } = label;
    if (text.length <= room) return text;
    if (role === "loaded") return briefNumber(text.replace(/[[\]]/g, ""), room);
    if (!matrix) return `${text.slice(0, room)}\n${text.slice(room)}`;
    if (role === "sum") return room < 10 ? `C${row},${column}\nk${kList(label) ?? "…"}` : text.replace(/[{*]/, "\n$&");
    return `${text.slice(0, text.indexOf("["))}\n${row},${column}`;
}

/** A label whose elements each have their matrix's colour. @param {string} text */
export function coloured(text) {
    return text.split(/(&?\b[ABC]0?\[[^\]]*\]\[[^\]]*\](?:\{[^}]*\})?)/).map((part, i) => {
        return i % 2 ? make("span", `label ${part.replace("&", "")[0].toLowerCase()}`, part) : part;
    });
}

/** Labels that fill a block of one matrix, as one: "C[0..15][32..33]{k=0..1}". @param {Label[]} labels */
export function blockName(labels) {
    const { matrix, role } = labels[0];
    const shapeOf = (/** @type {Label} */ label) => label.text.replace(/\[\d+\]/g, "") + kList(label);
    const shape = shapeOf(labels[0]);
    if (!matrix || labels.some((label) => label.matrix !== matrix || shapeOf(label) !== shape)) return undefined;
    const [rows, columns] = [labels.map((label) => label.row), labels.map((label) => label.column)].map((all) => {
        const [least, most] = [Math.min(...all), Math.max(...all)];
        return { size: most - least + 1, text: least === most ? `[${least}]` : `[${least}..${most}]` };
    });
    const distinct = new Set(labels.map((label) => cellName(matrix, label.row, label.column)));
    if (distinct.size !== rows.size * columns.size) return undefined;
    const isProduct = role === "sum" && !labels[0].text.includes("{");
    if (isProduct && /^A\[\d+\]\[\d+\]\*B\[\d+\]\[\d+\]$/.test(labels[0].text))
        return `A${rows.text}[${kList(labels[0])}]*B[${kList(labels[0])}]${columns.text}`;
    const places = labels[0].text.match(/\[\d+\]\[\d+\]/g);
    return places?.length === 1 ? labels[0].text.replace(places[0], rows.text + columns.text) : undefined;
}

/** Some lanes in a few words. @param {Lane[]} lanes */
export function summarise(lanes) {
    const labels = lanes.flatMap((lane) => lane.label ?? []);
    const texts = labels.length ? labels.map((label) => label.text) : lanes.map((lane) => briefNumber(lane.value, 18));
    if (texts.every((text) => text === texts[0])) return texts.length > 1 ? `${texts[0]} ×${texts.length}` : texts[0];
    const block = labels.length ? blockName(labels) : undefined;
    return block ?? (texts.length <= 2 ? texts.join(", ") : `${texts[0]} … ${texts.at(-1)}`);
}

/** @param {Lane} lane */
export function placeOf({ write, index, elementOfC, address }) {
    if (!write) return "memory";
    if (write.bank === "memory") return elementOfC ? cellName("C", ...elementOfC) : `memory at ${address}`;
    return write.count > 1 ? `${write.name}, lane ${index}` : write.name;
}

/** @param {Lane} lane */
export function tipFor(lane, place = placeOf(lane)) {
    return [place, lane.label?.text, lane.value !== null && `= ${briefNumber(lane.value, 20)}`]
        .filter(Boolean)
        .join("\n");
}
