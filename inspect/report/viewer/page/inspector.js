/* Tells where the selected value came from: its terms and its steps, each a way to that step. */
import { loopName } from "./code.js";
import { byId, counted, make } from "./dom.js";
import { wrongCells } from "./finding.js";
import { origin } from "./history.js";
import { briefNumber, coloured, placeOf } from "./labels.js";
import { cellName, goTo, recording, view } from "./view.js";

/** @import { Entry, Lane } from "./recording.js" */
/** @import { History } from "./history.js" */
/** @import { Moment } from "./moment.js" */
/** @import { Cell, Selection } from "./view.js" */

const ROWS_AT_ONCE = 100;
const pane = byId("details");
/** What the pane was last filled from. @type {History | null | undefined} */
let shown;

/** @param {number} step @param {...(Node | string)} content */
function stepRow(step, ...content) {
    const text = make("span", "", ...content);
    const button = make("button", "", make("span", "jump", `${step}`), text);
    button.title = `Go to step ${step}: ${text.textContent}`;
    button.dataset.step = `${step}`;
    button.addEventListener("click", () => goTo(step));
    return make("li", "", button);
}

/**
 * A list that is made as far as the user asks for it.
 * @template Item
 * @param {string} id @param {string} title @param {Item[]} items @param {(item: Item) => HTMLElement} rowOf
 */
function section(id, title, items, rowOf) {
    if (items.length === 0) return [];
    const [list, more] = [make("ol", ""), make("button", "more")];
    list.id = id;
    const extend = () => {
        list.append(...items.slice(list.childElementCount, list.childElementCount + ROWS_AT_ONCE).map(rowOf));
        more.textContent = `${items.length - list.childElementCount} more`;
        more.hidden = list.childElementCount === items.length;
    };
    more.addEventListener("click", extend);
    extend();
    return [make("h4", "", title), list, more];
}

/** @param {Lane} term */
function termRow({ step, sources }) {
    const factors = sources.slice(0, 2).sort((x, y) => Number(y.label?.role === "A") - Number(x.label?.role === "A"));
    const names = factors.map(({ label }) => (label?.text.includes(" ") ? `(${label.text})` : label?.text));
    const values = factors.map(({ value }) => briefNumber(value, 6));
    const numbers = values.every(Boolean) ? `  ${values.join(" × ")}` : "";
    return stepRow(step, ...coloured(names.join("*")), make("span", "quiet", numbers));
}

/** @param {History} history */
function historySections({ terms, steps, complete }) {
    const instructionRow = (/** @type {number} */ step) =>
        stepRow(step, recording.listing[recording.entryOf(step)].text.replace(/\s+/, " "));
    return [
        ...(complete ? [] : [make("p", "quiet", "This history is long, and only a part of it is shown.")]),
        ...section("terms", counted(terms.length, "term"), terms, termRow),
        ...section("history", `Made in ${counted(steps.length, "step")}`, steps, instructionRow),
    ];
}

/** @param {Lane} lane @param {string} lead */
function valueLines(lane, lead) {
    const value = lane.value === null ? "" : ` = ${briefNumber(lane.value, 18)}`;
    return [
        make("p", "value", ...coloured(lane.label?.text ?? "nothing of the matrices"), value),
        make("p", "quiet", lead),
    ];
}

/** @param {Cell} cell @param {Moment} moment */
function inputLines({ matrix, row, column }, moment) {
    const value = briefNumber(recording.matrices?.[matrix].value(row, column) ?? null, 18);
    const copies = [...moment.registers.flatMap(({ lanes }) => lanes), ...moment.tiles.flat()]
        .filter((lane) => lane !== null)
        .filter(({ label }) => label?.role === matrix && label.row === row && label.column === column);
    return [
        make("p", "value", value && `= ${value}`),
        make("p", "quiet", copies.length ? "" : "No register holds it at this step."),
        ...section("copies", "Held now in", copies, (lane) => stepRow(origin(lane).step, placeOf(lane))),
    ];
}

/** @param {Selection} selection @param {History} history @param {Moment} moment */
function heading({ lane, cell }, history, moment) {
    if (lane) return [make("h3", "", placeOf(lane)), ...valueLines(lane, `since step ${origin(lane).step}`)];
    const name = cellName(cell.matrix, cell.row, cell.column);
    const fault = wrongCells.get(name);
    const title = make("h3", "", ...coloured(name), " ", make("span", "fault", fault ?? ""));
    if (cell.matrix !== "C") return [title, ...inputLines(cell, moment)];
    if (!history.lane)
        return [title, make("p", "quiet", "The trace never stores it, and no register has its sum now.")];
    const isStored = history.lane.write?.bank === "memory";
    const lead = isStored
        ? `last stored at step ${history.lane.step}`
        : `never stored; now in ${placeOf(history.lane)}`;
    return [title, ...valueLines(history.lane, lead)];
}

/** What `explain` knows of an instruction's surroundings. @param {Entry} entry */
function surroundings(entry) {
    const group = recording.groups[entry.group];
    const nest = [];
    for (let loop = recording.loops[entry.loop]; loop; loop = recording.loops[loop.parent])
        if (loop.over) nest.unshift(loopName(loop));
    return [...remarks(`Part of: ${group?.name}`, group?.reason ? [group.reason] : []), ...remarks("Inside", nest)];
}

/** @param {string} title @param {string[]} texts */
function remarks(title, texts) {
    return texts.length ? [make("h4", "", title), ...texts.map((text) => make("p", "remark", text))] : [];
}

/** @param {Moment} moment */
function welcome({ step }) {
    const targets = ["a lane", recording.zaSide > 0 && "a cell of ZA", recording.matrices && "an element of C"];
    const choice = new Intl.ListFormat("en", { type: "disjunction" }).format(
        targets.filter((t) => typeof t === "string"),
    );
    const hint = make("p", "quiet", `Click ${choice} to see its terms and the steps that made it.`);
    const around = step ? surroundings(recording.listing[step.entry]) : [];
    return [hint, ...around, ...remarks("About this run", recording.notes)];
}

/** @param {History | null} history of the selection @param {Moment} moment */
export function showInspector(history, moment) {
    const { selection } = view;
    if (!history || history !== shown) {
        const content = selection && history && [...heading(selection, history, moment), ...historySections(history)];
        pane.replaceChildren(...(content ?? welcome(moment)));
        if (history || shown) pane.scrollTop = 0;
        shown = history;
    }
    byId("deselect").hidden = !selection;
    for (const button of pane.querySelectorAll("li button")) {
        const step = Number(button.getAttribute("data-step"));
        button.classList.toggle("current", step === view.step);
        button.classList.toggle("ahead", step > view.step);
    }
}
