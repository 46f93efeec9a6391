/* Draws A, B and C as a product is taught, so that a row of A and a column of B meet at their element of C:
 *
 *          B
 *      A   C
 */
import { byId, clamp, make } from "./dom.js";
import { wrongCells } from "./finding.js";
import { Axis, Grid, RULER } from "./grid.js";
import { briefNumber, depthOf, hueOf, ksOf } from "./labels.js";
import { cellName, recording, update, view } from "./view.js";

/** @import { Matrix, MatrixName } from "./recording.js" */
/** @import { Moment } from "./moment.js" */
/** @import { Cell } from "./view.js" */

/** A cell's side in pixels. Matrices that would need less than `legible` are shown in part, at `windowed`. */
const PITCH = { least: 3, legible: 5, windowed: 9, most: 52 };
const CAPTION_HEIGHT = 20;

export class Product {
    /** @param {Record<MatrixName, Matrix>} matrices @param {Moment} moment */
    constructor(matrices, moment) {
        this.matrices = matrices;
        this.moment = moment;
        this.related = /** @type {Set<string>} */ (new Set());
        this.followed = /** @type {import("./view.js").Selection | null} */ (null);
        /** The user's choice of pitch, or 0. */
        this.zoom = 0;
        this.pitch = 0;
        const [i, j, k] = [matrices.C.rows, matrices.C.columns, matrices.A.columns].map((size) => new Axis(size));
        this.axes = { i, j, k };
        this.grids = { A: this.addGrid("A", i, k), B: this.addGrid("B", k, j), C: this.addGrid("C", i, j) };
        byId("zoom-in").addEventListener("click", () => this.zoomBy(1.5));
        byId("zoom-out").addEventListener("click", () => this.zoomBy(1 / 1.5));
        byId("legend-wrong").hidden = wrongCells.size === 0;
    }

    /** @param {MatrixName} matrix @param {Axis} rows @param {Axis} columns */
    addGrid(matrix, rows, columns) {
        const grid = new Grid(rows, columns, {
            name: matrix,
            look: (row, column) => this.look({ matrix, row, column }),
            tip: (row, column) => this.tip({ matrix, row, column }),
            choose: (row, column) => update({ selection: { cell: { matrix, row, column } } }),
            scrolled: () => this.paint(),
        });
        const caption = make("figcaption", hueOf({ matrix }), make("b", "", matrix), `${rows.size}×${columns.size}`);
        byId(`matrix-${matrix}`).append(caption, grid.canvas);
        return grid;
    }

    /** The furthest that an element of C has come: in memory, or else in a register. @param {Cell} cell */
    progress({ row, column }) {
        const stored = this.moment.state.stored(row, column);
        const sum = this.moment.sums.get(cellName("C", row, column));
        const terms = ksOf(stored?.label).length;
        const isAhead = sum && (!stored || (sum.terms > terms && sum.fullest.step > stored.step));
        return isAhead ? { lane: sum.fullest, terms: sum.terms, stored } : { lane: stored, terms, stored };
    }

    /** @param {Cell} cell @returns {import("./grid.js").Look} */
    look(cell) {
        const { matrix, row, column } = cell;
        const name = cellName(matrix, row, column);
        const picked = view.selection?.cell;
        const chosen = picked?.matrix === matrix && picked.row === row && picked.column === column;
        const [hue, lit, room] = [hueOf(cell), this.moment.litCells.has(name), Math.max(4, Math.floor(this.pitch / 8))];
        if (matrix !== "C") {
            const text = () => {
                if (view.numbers) return briefNumber(this.matrices[matrix].value(row, column), room);
                return lit ? `${row},${column}` : "";
            };
            return { hue, lit, chosen, text, depth: 0.16, related: this.related.has(name) };
        }
        const { lane, terms, stored } = this.progress(cell);
        const text = () => {
            if (view.numbers) return briefNumber(lane?.value ?? null, room);
            return terms > 0 ? `${terms}/${this.axes.k.size}` : "";
        };
        return {
            hue,
            lit,
            chosen,
            text,
            depth: depthOf(lane?.label, terms),
            stored: !!stored,
            wrong: wrongCells.has(name),
        };
    }

    /** @param {Cell} cell */
    tip(cell) {
        const { matrix, row, column } = cell;
        const name = cellName(matrix, row, column);
        const lane = matrix === "C" ? this.progress(cell).lane : undefined;
        const value = briefNumber(lane ? lane.value : this.matrices[matrix].value(row, column), 20);
        return [name, lane?.label?.text, value && `= ${value}`, wrongCells.get(name)].filter(Boolean).join("\n");
    }

    /** @param {number} factor */
    zoomBy(factor) {
        this.zoom = clamp(Math.round(this.pitch * factor), PITCH.least, PITCH.most);
        this.fit();
        this.follow([...this.moment.litCells.values()]);
        this.paint();
    }

    /** Shares the panel among the axes: k lies both beside j and above i. */
    fit() {
        const { i, j, k } = this.axes;
        const [panel, legend] = [byId("product"), byId("legend")];
        const width = panel.clientWidth - 2 * (RULER.left + 5) - 28;
        const height = panel.clientHeight - 2 * (RULER.top + 5 + CAPTION_HEIGHT) - 10;
        // However small k is, its corner must hold the legend.
        const across = width - Math.max(0, legend.offsetWidth - RULER.left - 5);
        const down = height - Math.max(0, legend.offsetHeight - RULER.top - 5 - CAPTION_HEIGHT);
        const whole = Math.min(width / (k.size + j.size), height / (k.size + i.size), across / j.size, down / i.size);
        this.pitch = this.zoom || (whole < PITCH.legible ? PITCH.windowed : Math.min(Math.floor(whole), PITCH.most));
        const [columns, rows] = [width / this.pitch, height / this.pitch];
        k.resize(Math.min(Math.max(rows / 2, rows - i.size), Math.max(columns / 2, columns - j.size)));
        i.resize(Math.min(rows - k.shown, down / this.pitch));
        j.resize(Math.min(columns - k.shown, across / this.pitch));
    }

    /** @param {Cell[]} cells */
    follow(cells) {
        const [a, b, c] = ["A", "B", "C"].map((matrix) => cells.filter((cell) => cell.matrix === matrix));
        this.axes.i.follow([...a, ...c].map((cell) => cell.row));
        this.axes.j.follow([...b, ...c].map((cell) => cell.column));
        this.axes.k.follow([...a.map((cell) => cell.column), ...b.map((cell) => cell.row)]);
    }

    paint() {
        for (const grid of Object.values(this.grids)) grid.paint(this.pitch);
    }

    /** @param {Moment} moment @param {Set<string>} related */
    show(moment, related) {
        this.fit();
        if (moment !== this.moment || !this.grids.C.canvas.dataset.pitch) this.follow([...moment.litCells.values()]);
        if (view.selection !== this.followed && view.selection?.cell) this.follow([view.selection.cell]);
        Object.assign(this, { moment, related, followed: view.selection });
        this.paint();
    }
}

/** Without matrices there is nothing to draw, and ZA takes the room. @param {Moment} moment */
export function setUpProduct(moment) {
    if (recording.matrices) return new Product(recording.matrices, moment);
    byId("product").hidden = true;
    byId("product").after(byId("za"));
    return null;
}
