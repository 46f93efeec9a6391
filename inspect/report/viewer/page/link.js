/* Keeps the step and the selection in the address: "#step=41&element=C,0,2" or "#step=41&lane=40.0.3". */
import { byId } from "./dom.js";
import { isInMatrices, recording, update, view } from "./view.js";

/** Browsers refuse to change the address more often. */
const LEAST_INTERVAL_MS = 150;
const NOTICE_MS = 1200;

const link = /** @type {HTMLAnchorElement} */ (byId("link"));
let [lastWritten, timer] = [-Infinity, 0];

/** @param {string} text @returns {import("./view.js").Selection | null} */
function elementNamed(text) {
    const [, matrix, row, column] = /^([ABC]),(\d+),(\d+)$/.exec(text) ?? [];
    const cell = { matrix: /** @type {"A" | "B" | "C"} */ (matrix), row: Number(row), column: Number(column) };
    return isInMatrices(cell) ? { cell } : null;
}

/** @param {string} key @returns {import("./view.js").Selection | null} */
function laneNamed(key) {
    const [step, index, lane] = /^(\d+)\.(\d+)\.(\d+)$/.exec(key)?.slice(1).map(Number) ?? [];
    const write = step >= 1 && step <= recording.stepCount ? recording.step(step).writes[index] : undefined;
    return write && lane < write.count ? { lane: write.lane(lane) } : null;
}

/** What the address asks for, if it names a step. */
export function linkedView() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const step = fields.get("step") ?? "";
    if (!/^\d+$/.test(step)) return undefined;
    const selection = elementNamed(fields.get("element") ?? "") ?? laneNamed(fields.get("lane") ?? "");
    return { step: Math.min(Number(step), recording.stepCount), selection };
}

export function showLink() {
    const { cell, lane } = view.selection ?? {};
    const selected = cell ? `&element=${cell.matrix},${cell.row},${cell.column}` : lane ? `&lane=${lane.key}` : "";
    link.href = `#step=${view.step}${selected}`;
    const write = () => {
        lastWritten = performance.now();
        history.replaceState(null, "", link.href);
    };
    const wait = lastWritten + LEAST_INTERVAL_MS - performance.now();
    clearTimeout(timer);
    if (wait > 0) timer = setTimeout(write, wait);
    else write();
}

export function setUpLink() {
    addEventListener("hashchange", () => update(linkedView()));
    link.addEventListener("click", async () => {
        try {
            await navigator.clipboard.writeText(link.href);
            link.textContent = "Copied";
        } catch {
            link.textContent = "In the address bar";
        }
        setTimeout(() => (link.textContent = "Link"), NOTICE_MS);
    });
}
