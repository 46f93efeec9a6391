/* Draws ZA's tiles as grids. */
import { byId, clamp, make } from "./dom.js";
import { Axis, Grid, RULER } from "./grid.js";
import { origin } from "./history.js";
import { blockName, briefNumber, coloured, depthOf, hueOf, tipFor } from "./labels.js";
import { isLit, momentAt } from "./moment.js";
import { palette } from "./theme.js";
import { recording, update, view } from "./view.js";

/** @import { Lane } from "./recording.js" */
/** @import { Moment } from "./moment.js" */

const CAPTION_HEIGHT = 28;
const MOST_PITCH = 52;

export class Tiles {
    /** @param {Moment} moment */
    constructor(moment) {
        this.moment = moment;
        this.pitch = 0;
        const written = momentAt(recording.stepCount).tiles.map((cells) => cells.some(Boolean));
        this.tiles = written.flatMap((isWritten, tile) => (isWritten ? [this.addTile(tile)] : []));
        byId("za").hidden = this.tiles.length === 0;
    }

    /** @param {number} tile */
    addTile(tile) {
        const side = recording.zaSide;
        const name = `za${tile}.${"bhsdq"[Math.log2(recording.zaElementBytes)]}`;
        const laneAt = (/** @type {number} */ row, /** @type {number} */ column) =>
            this.moment.tiles[tile][row * side + column];
        const grid = new Grid(new Axis(side), new Axis(side), {
            name,
            look: (row, column) => this.look(laneAt(row, column)),
            tip: (row, column) => {
                const lane = laneAt(row, column);
                return lane
                    ? tipFor(lane, `${name}[${row}][${column}]`)
                    : `${name}[${row}][${column}]\nnot written yet`;
            },
            choose: (row, column) => {
                const lane = laneAt(row, column);
                update({ selection: lane && { lane } });
            },
            scrolled: () => {},
        });
        const [elements, terms] = [make("span", ""), make("span", "")];
        const caption = make("figcaption", "", make("b", "", name), " ", terms, "\n", elements);
        const figure = make("figure", "", caption, grid.canvas);
        figure.id = `tile-${tile}`;
        byId("tiles").append(figure);
        return { tile, grid, elements, terms, painted: "" };
    }

    /** @param {Lane | null} lane @returns {import("./grid.js").Look} */
    look(lane) {
        if (!lane) return { hue: "other", depth: 0 };
        const { label } = lane;
        const picked = view.selection?.lane;
        const text = () =>
            label?.matrix && !view.numbers
                ? `${label.row},${label.column}`
                : briefNumber(lane.value, Math.max(4, Math.floor(this.pitch / 8)));
        return {
            hue: label ? hueOf(label) : "other",
            depth: depthOf(label),
            lit: !!label && isLit(this.moment, lane),
            chosen: picked && origin(picked).key === origin(lane).key,
            text,
        };
    }

    /** Takes the number of tiles in a row that gives the largest cells. */
    fit() {
        const pane = byId("tiles");
        const count = this.tiles.length;
        const pitchWith = (/** @type {number} */ across) => {
            const width = (pane.offsetWidth - 8) / across - RULER.left - 5;
            const height = (pane.offsetHeight - 4) / Math.ceil(count / across) - RULER.top - 5 - CAPTION_HEIGHT;
            return Math.min(width, height) / recording.zaSide;
        };
        const across = [2, 1, 4, 8].filter((n) => n <= count).reduce((x, y) => (pitchWith(y) > pitchWith(x) ? y : x));
        pane.style.gridTemplateColumns = `repeat(${across}, auto)`;
        this.pitch = clamp(Math.floor(pitchWith(across)), 2, MOST_PITCH);
    }

    /** @param {Moment} moment */
    show(moment) {
        this.moment = moment;
        if (this.tiles.length === 0) return;
        this.fit();
        const readsZa = moment.step?.reads.some(({ bank }) => bank === "za") && moment.step.writes[0]?.bank !== "za";
        for (const shown of this.tiles) {
            const { tile, grid, elements, terms } = shown;
            // Most steps leave most tiles as they were, and at 2048 bits each has 4,096 cells.
            const lastWrite = moment.tiles[tile].reduce((last, lane) => Math.max(last, lane?.step ?? 0), 0);
            const litAt = readsZa || lastWrite === view.step ? view.step : 0;
            const state = [lastWrite, litAt, this.pitch, palette.c, view.numbers, view.selection?.lane?.key].join();
            if (state === shown.painted) continue;
            shown.painted = state;
            const labels = moment.tiles[tile].flatMap((lane) => lane?.label ?? []);
            const [block = "", range = ""] = (labels.length ? blockName(labels) : undefined)?.split(/[{}]/) ?? [];
            elements.replaceChildren(...coloured(block));
            elements.title = block;
            terms.textContent = range;
            grid.paint(this.pitch);
        }
    }
}
