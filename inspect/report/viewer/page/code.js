/* Shows the listing and the source, and marks the current instruction in both. */
import { byId, counted, make, offerTips, reveal } from "./dom.js";
import { isBlamed } from "./finding.js";
import { neighbour } from "./search.js";
import { goTo, recording, stepsWhere, view } from "./view.js";

/** @import { Entry, Loop } from "./recording.js" */

const { listing, loops, groups } = recording;
/** @type {HTMLElement[]} */
const listingRows = [];
/** By file and line. @type {Map<string, HTMLElement>} */
const sourceRows = new Map();
/** @type {WeakMap<Element, Entry>} */
const entryOfRow = new WeakMap();
/** @type {HTMLElement[]} */
let marked = [];

/** @param {Entry} entry */
const placeOf = (entry) => `${entry.file}:${entry.line}`;

/** What `explain` says of an instruction. @param {Entry} entry */
export function noteOf({ description, result, note, group }) {
    const action = [description, result].filter(Boolean).join(" ⇒ ");
    return [action, note, groups[group] && `part of: ${groups[group].name}`].filter(Boolean).join(" · ");
}

/** A bar for each loop that a row lies in. @param {number} depth */
const loopBars = (depth) => Array.from({ length: depth }, () => make("i", "bar"));

/** @param {Loop} loop */
export const loopName = ({ over, advance }) =>
    `loop${over ? ` over ${over}` : ""}${over && advance ? `, ${advance} a pass` : ""}`;

/** @param {Loop} loop */
function loopHeading(loop) {
    return make(
        "div",
        "heading",
        make("span", "number"),
        ...loopBars(loop.depth),
        make("span", "text", loopName(loop)),
    );
}

/** @param {Entry} entry @param {(Node | string)[]} content @param {(other: Entry) => boolean} standsFor */
function makeRow(entry, content, standsFor) {
    const row = make("div", "row", make("span", "number", `${entry.line || ""}`), ...content);
    row.classList.toggle("blamed", isBlamed(entry));
    row.addEventListener("click", (event) => {
        const runs = stepsWhere((step) => standsFor(listing[recording.entryOf(step)]));
        goTo(neighbour(runs, view.step, event.shiftKey ? -1 : 1) ?? runs.at(event.shiftKey ? -1 : 0));
    });
    return row;
}

function fillListing() {
    const pane = byId("listing");
    listing.forEach((entry, index) => {
        if (entry.label) pane.append(make("div", "heading", make("span", "text symbol", `${entry.label}:`)));
        pane.append(...loops.filter((loop) => loop.first === index).map(loopHeading));
        const [, mnemonic = "", operands = ""] = /^(\S+)\s*(.*)$/s.exec(entry.text) ?? [];
        const text = make("span", "text", make("b", "", mnemonic.padEnd(7)), " ", operands);
        const row = makeRow(entry, [...loopBars(loops[entry.loop]?.depth ?? 0), text], (other) => other === entry);
        row.classList.toggle("idle", entry.executions === 0);
        entryOfRow.set(row, entry);
        listingRows.push(pane.appendChild(row));
    });
    offerTips(pane, ({ target }) => {
        const entry = entryOfRow.get(/** @type {Element} */ (target).closest(".row") ?? pane);
        const runs = entry && `${entry.address}, runs ${counted(entry.executions, "time")}`;
        return entry && [entry.text, noteOf(entry), groups[entry.group]?.reason, runs].filter(Boolean).join("\n");
    });
}

function fillSource() {
    const lines = [...new Map(listing.filter((entry) => entry.source !== null).map((e) => [placeOf(e), e])).values()];
    const files = [...new Set(lines.map((entry) => entry.file))];
    for (const file of files) {
        if (files.length > 1) byId("source").append(make("div", "heading", make("span", "text symbol", file ?? "")));
        for (const entry of lines.filter((line) => line.file === file).sort((x, y) => x.line - y.line)) {
            const text = make("span", "text", entry.source ?? "");
            const row = makeRow(entry, [text], (other) => other.line === entry.line && other.file === file);
            row.title = entry.source?.trim() ?? "";
            sourceRows.set(placeOf(entry), byId("source").appendChild(row));
        }
    }
    byId("source").hidden = byId("source-heading").hidden = lines.length === 0;
}

export function setUpCode() {
    fillListing();
    fillSource();
}

/** @param {number | undefined} index of the current entry */
export function showCode(index) {
    if (index !== undefined && marked[0] === listingRows[index]) return;
    for (const row of marked) row.removeAttribute("aria-current");
    const entry = index === undefined ? undefined : listing[index];
    marked = [listingRows[index ?? -1], entry && sourceRows.get(placeOf(entry))].filter((row) => row !== undefined);
    byId("source-name").textContent = entry?.file ? placeOf(entry).replace(/.*\//, "") : "";
    for (const row of marked) row.setAttribute("aria-current", "step");
    for (const row of marked) reveal(/** @type {HTMLElement} */ (row.parentElement), row);
}
