/* Unpacks steps, writes and lanes as they are asked for. packed.d.ts describes what it reads. */

/** @typedef {import("./packed.js").Packed} Packed */
/** @typedef {import("./recording.js").Label} Label */
/** @typedef {import("./recording.js").Lane} Lane */
/** @typedef {import("./recording.js").Write} Write */

/** @type {import("./recording.js").Bank[]} The gap is for the flags, which are never packed. */
const BANKS = ["general", "vector", "mask", "za", "zt0", "general", "memory"];
/** @type {import("./recording.js").Making[]} */
const MAKINGS = ["entry", "copy", "product", "sum", "multiply-add", "otherwise", "kept"];
const VALUES = { none: 0, integer: 1, pointer: 2, float: 3, derived: 4, mask: 5 };
const KEPT_STEPS = 4096;

/** @param {number | bigint} number */
const hex = (number) => `0x${number.toString(16)}`;

export class PackedSteps {
    /** @type {Map<number, PackedWrite[]>} */
    #unpacked = new Map();
    #scratch = new DataView(new ArrayBuffer(8));

    /** @param {Packed} packed */
    constructor(packed) {
        this.packed = packed;
        this.elementBytes = packed.type === "f64" ? 8 : 4;
        this.bytes = atob(packed.values);
        this.addressOfC = BigInt(packed.matrices?.C.address ?? 0);
        this.argumentStarts = new Uint32Array(packed.forms.length + 2);
        this.valueStarts = new Uint32Array(packed.forms.length + 2);
        packed.forms.forEach((form, index) => {
            const [, , count, bytes] = packed.tuples[form];
            this.argumentStarts[index + 2] = this.argumentStarts[index + 1] + count;
            this.valueStarts[index + 2] = this.valueStarts[index + 1] + bytes;
        });
    }

    /** @param {number} step */
    form(step) {
        return this.packed.tuples[this.packed.forms[step - 1]];
    }

    /** @param {number} step @param {number} index */
    argument(step, index) {
        return this.packed.arguments[this.argumentStarts[step] + index];
    }

    /** @param {number} step @param {number} list the tuple of its writes or reads */
    operands(step, list) {
        let values = this.valueStarts[step];
        return this.packed.tuples[list].map((operand, index) => {
            const write = new PackedWrite(this, step, index, this.packed.tuples[operand], values);
            if (write.kind >= VALUES.integer && write.kind <= VALUES.float) values += write.count * write.laneBytes;
            return write;
        });
    }

    /** @param {number} step */
    writes(step) {
        let writes = this.#unpacked.get(step);
        if (!writes) {
            if (this.#unpacked.size === KEPT_STEPS) this.#unpacked.clear();
            writes = this.operands(step, this.form(step)[4]);
            this.#unpacked.set(step, writes);
        }
        return writes;
    }

    /** @param {number[]} tuple @param {number} at where a LABEL begins @returns {number} where it ends */
    skipLabel(tuple, at) {
        return tuple[at] < 0 ? at + 1 : at + 2 + this.packed.patterns[tuple[at]][3];
    }

    /** @param {number} step @param {number[]} tuple @param {number} at @returns {Label | null} */
    label(step, tuple, at) {
        if (tuple[at] < 0) return null;
        const [pattern, role, matrix] = this.packed.patterns[tuple[at]];
        const number = (/** @type {number} */ i) => this.argument(step, tuple[at + 1] + i) + tuple[at + 2 + i];
        let text = "";
        return {
            role,
            matrix,
            row: matrix ? number(0) : -1,
            column: matrix ? number(1) : -1,
            get text() {
                let next = matrix ? 2 : 0;
                text ||= pattern.replace(/[#@]/g, (hole) => (hole === "#" ? `${number(next++)}` : hex(number(next++))));
                return text;
            },
        };
    }

    /** @param {number} at @param {number} size up to 8 @param {number} kind @returns {number | string} */
    number(at, size, kind) {
        const view = this.#scratch;
        for (let i = 0; i < 8; i++) view.setUint8(i, i < size ? this.bytes.charCodeAt(at + i) : 0);
        if (kind === VALUES.float) return size === 4 ? view.getFloat32(0, true) : view.getFloat64(0, true);
        if (size < 8) return view.getInt32(0, true);
        const number = Number(view.getBigInt64(0, true));
        const largestCount = kind === VALUES.pointer ? 0xffff : 0xffffff;
        return Math.abs(number) > largestCount ? hex(view.getBigUint64(0, true)) : number;
    }

    /** @param {import("./recording.js").MatrixName} name @param {number} row @param {number} column */
    element(name, row, column) {
        const matrix = this.packed.matrices?.[name];
        if (!matrix || matrix.values < 0) return null;
        const at = matrix.values + (row * matrix.columns + column) * this.elementBytes;
        return Number(this.number(at, this.elementBytes, this.packed.type === "i32" ? VALUES.integer : VALUES.float));
    }

    /** @param {Label | null} label @returns {Lane} */
    onEntry(label) {
        const isElement = label?.matrix && label.role === label.matrix;
        const value = isElement && label.matrix ? this.element(label.matrix, label.row, label.column) : null;
        const nowhere = { step: 0, write: null, index: 0, address: null, elementOfC: null };
        return { ...nowhere, key: label?.text ?? "", label, value, active: true, made: "entry", sources: [] };
    }

    /** @param {number} offset in bytes from C's first element @returns {[number, number] | null} */
    elementOfC(offset) {
        const c = this.packed.matrices?.C;
        if (!c || offset < 0) return null;
        const index = Math.floor(offset / this.elementBytes);
        const byRows = c.rows === 1 || (c.columns > 1 && c.rowStep > c.columnStep);
        const [long, short] = byRows ? [c.rowStep, c.columnStep] : [c.columnStep, c.rowStep];
        const major = (byRows ? c.rows : c.columns) === 1 ? 0 : Math.floor(index / long);
        const minor = (index - major * long) / short;
        const [row, column] = byRows ? [major, minor] : [minor, major];
        return Number.isInteger(minor) && row < c.rows && column < c.columns ? [row, column] : null;
    }
}

/** @implements {Write} */
export class PackedWrite {
    /**
     * @param {PackedSteps} steps @param {number} step @param {number} index @param {number[]} operand
     * @param {number} values where its bytes begin
     */
    constructor(steps, step, index, operand, values) {
        const [name, bank, number, laneBytes, kind, lanes, high, low, offsets] = operand;
        const { tuples, names } = steps.packed;
        this.steps = steps;
        this.step = step;
        this.index = index;
        this.name = names[name];
        this.bank = BANKS[bank];
        this.number = number;
        this.laneBytes = laneBytes;
        this.kind = kind;
        this.lanes = tuples[lanes];
        this.count = this.lanes.length;
        this.offsets = tuples[offsets];
        this.values = values;
        this.start = low < 0 ? null : (BigInt(high) << 32n) + BigInt(steps.argument(step, low));
    }

    /** @param {number} index @returns {Lane} */
    lane(index) {
        return new PackedLane(this, index);
    }
}

/** @implements {Lane} */
class PackedLane {
    #tuple;
    /** @type {Label | null} */
    #label = null;

    /** @param {PackedWrite} write @param {number} index */
    constructor(write, index) {
        this.#tuple = write.steps.packed.tuples[write.lanes[index]];
        this.write = write;
        this.index = index;
        this.step = write.step;
        this.active = this.#tuple[0] === 1;
        this.made = MAKINGS[this.#tuple[1]] ?? null;
    }

    get key() {
        return `${this.step}.${this.write.index}.${this.index}`;
    }

    get label() {
        return (this.#label ??= this.write.steps.label(this.step, this.#tuple, 2));
    }

    /** @returns {Lane[]} */
    get sources() {
        const { steps } = this.write;
        const tuple = this.#tuple;
        const sources = [];
        for (let at = steps.skipLabel(tuple, 2); at < tuple.length; ) {
            if (tuple[at] < 0) {
                sources.push(steps.onEntry(steps.label(this.step, tuple, at + 1)));
                at = steps.skipLabel(tuple, at + 1);
            } else {
                const earlier = this.step - steps.argument(this.step, tuple[at]);
                sources.push(steps.writes(earlier)[tuple[at + 1]].lane(tuple[at + 2]));
                at += 3;
            }
        }
        return sources;
    }

    /** @returns {number | string | null} */
    get value() {
        const { steps, kind, values, laneBytes, bank } = this.write;
        if (kind === VALUES.mask) return Number(this.active);
        if (kind === VALUES.derived) return this.#derivedValue();
        if (kind === VALUES.none || laneBytes > 8 || (bank === "memory" && !this.active)) return null;
        return steps.number(values + this.index * laneBytes, laneBytes, kind);
    }

    /** derive() of ../ledger.c has made sure that this is what the run gave. */
    #derivedValue() {
        const [first = 0, factor = 1, sum = 0] = this.sources.map((source) => Number(source.value));
        const value = first * factor + sum;
        return this.write.laneBytes === 4 ? Math.fround(value) : value;
    }

    get address() {
        const { start, offsets } = this.write;
        return start === null ? null : hex(BigInt.asUintN(64, start + BigInt(offsets[this.index])));
    }

    get elementOfC() {
        const { steps, start, offsets } = this.write;
        return start === null ? null : steps.elementOfC(Number(start - steps.addressOfC) + offsets[this.index]);
    }
}
