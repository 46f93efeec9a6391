/* Draws a matrix or a tile on a canvas. Only a window of it is drawn, so the cost does not grow with its size. */
import { clamp, freshContext, make, offerTips } from "./dom.js";
import { palette } from "./theme.js";

/**
 * @typedef {object} Look
 * @property {import("./theme.js").Hue} hue
 * @property {number} depth from 0, an empty cell, to 1, the hue in full
 * @property {boolean} [lit] this step reads or writes it
 * @property {boolean} [stored]
 * @property {boolean} [wrong]
 * @property {boolean} [chosen]
 * @property {boolean} [related] the selection is made of it
 * @property {() => string} [text] asked for only if the cell is large enough
 */

/** The room for the indexes, left of the cells and above them. */
export const RULER = { left: 26, top: 14 };

/** The part of one dimension that is in view. Grids that share an axis scroll together. */
export class Axis {
    /** @param {number} size */
    constructor(size) {
        this.size = size;
        this.first = 0;
        this.shown = size;
    }

    /** @param {number} first */
    moveTo(first) {
        this.first = clamp(Math.round(first), 0, this.size - this.shown);
    }

    /** @param {number} room in cells */
    resize(room) {
        this.shown = clamp(Math.floor(room), 1, this.size);
        this.moveTo(this.first);
    }

    /** Brings these into view, or the first of them if they do not all fit. @param {number[]} indexes */
    follow(indexes) {
        if (indexes.length === 0) return;
        const least = indexes.reduce((x, y) => Math.min(x, y));
        const span = Math.min(this.shown, indexes.reduce((x, y) => Math.max(x, y)) - least + 1);
        if (least < this.first || least + span > this.first + this.shown)
            this.moveTo(least - Math.floor((this.shown - span) / 4));
    }

    /** The indexes to print. @param {number} least the least distance between two */
    ticks(least) {
        const every = 2 ** Math.max(0, Math.ceil(Math.log2(least)));
        const ticks = [];
        for (let i = Math.ceil(this.first / every) * every; i < this.first + this.shown; i += every) ticks.push(i);
        return ticks;
    }
}

export class Grid {
    /**
     * @param {Axis} rows
     * @param {Axis} columns
     * @param {object} cells
     * @param {string} cells.name
     * @param {(row: number, column: number) => Look} cells.look
     * @param {(row: number, column: number) => string} cells.tip
     * @param {(row: number, column: number) => void} cells.choose
     * @param {() => void} cells.scrolled
     */
    constructor(rows, columns, cells) {
        this.rows = rows;
        this.columns = columns;
        this.cells = cells;
        this.pitch = 1;
        this.canvas = make("canvas", "grid");
        this.canvas.setAttribute("role", "img");
        this.canvas.setAttribute("aria-label", `${cells.name}, ${rows.size} by ${columns.size}`);
        this.canvas.addEventListener("click", (event) => {
            const cell = this.cellAt(event);
            if (cell) cells.choose(...cell);
        });
        this.canvas.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
        offerTips(this.canvas, (event) => {
            const cell = this.cellAt(event);
            return cell && cells.tip(...cell);
        });
    }

    /** @param {MouseEvent} event @returns {[number, number] | undefined} */
    cellAt(event) {
        const row = Math.floor((event.offsetY - RULER.top) / this.pitch);
        const column = Math.floor((event.offsetX - RULER.left) / this.pitch);
        if (row < 0 || column < 0 || row >= this.rows.shown || column >= this.columns.shown) return undefined;
        return [this.rows.first + row, this.columns.first + column];
    }

    /** @param {WheelEvent} event */
    scroll(event) {
        const { rows, columns } = this;
        if (rows.shown === rows.size && columns.shown === columns.size) return;
        event.preventDefault();
        const sideways = event.shiftKey || rows.shown === rows.size;
        const [down, across] = sideways ? [0, event.deltaX + event.deltaY] : [event.deltaY, event.deltaX];
        const cells = (/** @type {number} */ pixels) => Math.sign(pixels) * Math.ceil(Math.abs(pixels) / this.pitch);
        rows.moveTo(rows.first + cells(down));
        columns.moveTo(columns.first + cells(across));
        this.cells.scrolled();
    }

    /** @param {number} pitch a cell's side in pixels, with its gap */
    paint(pitch) {
        const { rows, columns, canvas } = this;
        this.pitch = pitch;
        const width = RULER.left + columns.shown * pitch + 5;
        const height = RULER.top + rows.shown * pitch + 5;
        Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
        // Says where the cells are, for scripts that drive the page.
        Object.assign(canvas.dataset, { pitch, ...RULER, firstRow: rows.first, firstColumn: columns.first });
        const pen = freshContext(canvas, width, height);
        pen.translate(RULER.left, RULER.top);
        pen.textBaseline = "middle";
        this.paintRulers(pen);
        pen.textAlign = "center";
        pen.font = `${clamp(pitch / 3.2, 8, 12)}px ${palette.mono}`;
        const side = pitch - (pitch < 4 ? 0 : pitch < 20 ? 1 : 2);
        for (let y = 0; y < rows.shown; y++)
            for (let x = 0; x < columns.shown; x++)
                paintCell(pen, x * pitch, y * pitch, side, this.cells.look(rows.first + y, columns.first + x));
    }

    /** Indexes, and a bar beside an axis that is only partly in view. @param {CanvasRenderingContext2D} pen */
    paintRulers(pen) {
        const { rows, columns, pitch } = this;
        pen.font = `9px ${palette.mono}`;
        pen.fillStyle = palette.soft;
        pen.textAlign = "right";
        for (const i of rows.ticks(13 / pitch))
            pen.fillText(`${i}`, -4, (i - rows.first + 0.5) * pitch, RULER.left - 4);
        pen.textAlign = "center";
        const digits = `${columns.first + columns.shown - 1}`.length;
        for (const j of columns.ticks((6 * digits + 6) / pitch))
            pen.fillText(`${j}`, (j - columns.first + 0.5) * pitch - 0.5, -6);
        const [width, height] = [columns.shown * pitch, rows.shown * pitch];
        if (rows.shown < rows.size)
            pen.fillRect(width + 1, (height * rows.first) / rows.size, 3, (height * rows.shown) / rows.size + 2);
        if (columns.shown < columns.size)
            pen.fillRect(
                (width * columns.first) / columns.size,
                height + 1,
                (width * columns.shown) / columns.size + 2,
                3,
            );
    }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x @param {number} y @param {number} side
 * @param {Look} look
 */
function paintCell(pen, x, y, side, look) {
    const depth = look.lit ? 1 : look.depth;
    pen.globalAlpha = depth || 1;
    pen.fillStyle = depth ? palette[look.hue] : palette.empty;
    if (side < 12) pen.fillRect(x, y, side, side);
    else {
        pen.beginPath();
        pen.roundRect(x, y, side, side, side / 8);
        pen.fill();
    }
    pen.globalAlpha = 1;
    const text = side >= 22 && look.text?.();
    if (text || look.stored) pen.fillStyle = look.lit ? palette.panel : palette.ink;
    if (look.stored) {
        pen.beginPath();
        pen.moveTo(x + side, y + side * 0.68);
        pen.lineTo(x + side, y + side);
        pen.lineTo(x + side * 0.68, y + side);
        pen.fill();
    }
    if (look.wrong) paintCross(pen, x, y, side);
    else if (text) pen.fillText(text, x + side / 2, y + side / 2 + 0.5, side - 3);
    if (look.chosen) paintFrame(pen, x, y, side, Math.min(4, side / 4), palette.panel);
    if (look.chosen || look.related)
        paintFrame(pen, x, y, side, look.chosen ? clamp(side / 6, 1, 2.5) : clamp(side / 8, 0.5, 1.25), palette.ink);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x @param {number} y @param {number} side @param {number} width @param {string} colour
 */
function paintFrame(pen, x, y, side, width, colour) {
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.strokeRect(x + width / 2, y + width / 2, side - width, side - width);
}

/** @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} side */
function paintCross(pen, x, y, side) {
    const [near, far] = [side * 0.25, side * 0.75];
    pen.strokeStyle = pen.fillStyle = palette.wrong;
    if (side < 6) {
        pen.fillRect(x, y, side, side);
        return;
    }
    pen.beginPath();
    pen.moveTo(x + near, y + near);
    pen.lineTo(x + far, y + far);
    pen.moveTo(x + far, y + near);
    pen.lineTo(x + near, y + far);
    pen.lineCap = "round";
    // A rim in the panel's colour keeps the cross clear on any cell.
    for (const [colour, width] of /** @type {const} */ ([
        [palette.panel, side / 4.5],
        [palette.wrong, side / 8],
    ])) {
        pen.strokeStyle = colour;
        pen.lineWidth = width;
        pen.stroke();
    }
}
