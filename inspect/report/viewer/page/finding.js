/* Shows what `check` found, and knows where the trace shows it best. */
import { byId, make } from "./dom.js";
import { coloured } from "./labels.js";
import { cellName, isInMatrices, recording, stepsWhere, update } from "./view.js";

/** @import { Entry, Finding } from "./recording.js" */

const { findings, matrices } = recording;
const tracedShape = matrices && `${matrices.C.rows}x${matrices.C.columns}x${matrices.A.columns}`;

/** Its shape may go on, as in "65x65x2 with 2048-bit vectors". @param {Finding} finding */
const isTraced = ({ shape }) => /\d+x\d+x\d+/.exec(shape)?.[0] === tracedShape;

/** What is the matter with each marked element, by its name. @type {Map<string, string>} */
export const wrongCells = new Map();
for (const { wrong, unwritten } of findings) {
    for (const place of wrong) wrongCells.set(cellName("C", ...place), "ends up wrong");
    for (const place of unwritten) wrongCells.set(cellName("C", ...place), "is never written");
}

/** One of them may be a path, and the other only its end. @param {string | null} x @param {string | null} y */
const isSameFile = (x, y) => !!x && !!y && (`/${x}`.endsWith(`/${y}`) || `/${y}`.endsWith(`/${x}`));

/** @param {Entry} entry @param {Finding[]} [among] */
export function isBlamed(entry, among = findings) {
    return among.some(({ file, line }) => line > 0 && line === entry.line && isSameFile(file, entry.file));
}

/** The fault itself; or the wrong element as it is stored; or the blamed line's last run. @param {Finding} finding */
export function viewOfFinding(finding) {
    const [row, column] = (isTraced(finding) && finding.element) || finding.wrong[0] || [-1, -1];
    const cell = { matrix: /** @type {const} */ ("C"), row, column };
    const selection = isInMatrices(cell) ? { cell } : null;
    if (recording.ending === "faulted") return { step: recording.stepCount, selection };
    const blamed = recording.listing.map((entry) => isBlamed(entry, [finding]));
    // An element that is never written shows best at the store that stopped just short of it.
    const near = [
        [row, column],
        [row, column - 1],
        [row - 1, column],
    ].filter(([i, j]) => i >= 0 && j >= 0);
    const stored = near.map(([i, j]) => recording.storesTo(i, j).at(-1)).find((number) => number !== undefined);
    const step = stored ?? stepsWhere((number) => blamed[recording.entryOf(number)]).at(-1);
    return { step: step ?? recording.stepCount, selection };
}

/** @param {Finding} finding */
function findingRow(finding) {
    const { kind, message, advice, correctWhen, shape, file, line, source } = finding;
    const remarks = [
        line > 0 && make("code", "", `${file}:${line}  ${source?.trim() ?? ""}`),
        correctWhen && `Correct when ${correctWhen}.`,
        advice,
        !isTraced(finding) && `Found at ${shape}.`,
    ].flatMap((remark) => (remark ? [make("span", "", remark)] : []));
    const show = make("button", "", "Show");
    show.addEventListener("click", () => update(viewOfFinding(finding)));
    const words = make("div", "", make("p", "", ...coloured(message)), make("p", "remarks", ...remarks));
    return make("article", "", make("strong", "", `× ${(kind ?? "wrong values").replaceAll("-", " ")}`), words, show);
}

export function setUpFindings() {
    byId("finding").hidden = findings.length === 0;
    byId("finding").append(...findings.map(findingRow));
    byId("verdict").hidden = !recording.checked || findings.length > 0;
}
