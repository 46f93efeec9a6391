/* What the page is told about a run. `readRecording()` of unpack.js gives a Recording; its steps are unpacked
 * when they are asked for. The packed form is in packed.d.ts.
 *
 * How the files are joined: in index.html, each <link rel="stylesheet" href="x.css" /> is replaced by that
 * file, and <script type="module" src="main.js"></script> by the data and the modules. Every .js file of this
 * folder is an ES module, and imports another as `from "./other.js"`. */

export type MatrixName = "A" | "B" | "C";

export interface Matrix {
    rows: number;
    columns: number;
    /** As it was on entry. Null if that is not known. */
    value(row: number, column: number): number | null;
}

/** An instruction of the listing. */
export interface Entry {
    address: string;
    text: string;
    /** Of a function's start or a branch's destination. */
    label: string | null;
    file: string | null;
    /** 0 if not known. */
    line: number;
    /** The text of that line. */
    source: string | null;
    /** What the instruction does: "add 8 64-bit integers". */
    description: string | null;
    /** What it yields in every pass: "&B[k+8..k+15][j]". */
    result: string | null;
    /** What else the run tells: "only lane 0 is used". */
    note: string | null;
    /** Indexes of `groups` and of `loops` (the innermost), or -1. */
    group: number;
    loop: number;
    executions: number;
}

export interface Group {
    name: string;
    reason: string | null;
}

export interface Loop {
    /** Entries. */
    first: number;
    last: number;
    /** Or -1. */
    parent: number;
    /** 1 for an outermost loop. */
    depth: number;
    over: "i" | "j" | "k" | null;
    /** Of that index in a pass; 0 if not known. */
    advance: number;
}

export interface Finding {
    /** "missing-terms"; null for wrong values with no known cause. */
    kind: string | null;
    message: string;
    advice: string | null;
    correctWhen: string | null;
    /** "2x2x17". If this run is another call than that, no element is marked. */
    shape: string;
    element: [row: number, column: number] | null;
    wrong: [row: number, column: number][];
    unwritten: [row: number, column: number][];
    file: string | null;
    /** 0 if not known. */
    line: number;
    source: string | null;
    instruction: string | null;
}

/** "sum" is one or more of an element's own products. "C" is C as it was on entry. "loaded" stands where the
 * matrices are not known; "other" is a mixture, a piece, padding or a scalar. */
export type Role = MatrixName | "sum" | "address" | "loaded" | "other" | "unknown";

export interface Label {
    /** "A[3][5]", "C[0][2]{k=0..15}", "[0x8000]" */
    text: string;
    role: Role;
    /** The element that it is, or is a sum for, or points at. */
    matrix: MatrixName | null;
    /** -1 without a matrix. */
    row: number;
    column: number;
}

/** "kept": the step left the lane alone, and its one source is where it was written. */
export type Making = "entry" | "copy" | "product" | "sum" | "multiply-add" | "otherwise" | "kept";

/** One value in one place. Objects are made afresh, so compare by `key`. */
export interface Lane {
    /** "step.write.lane"; for a value that was there on entry, its label. */
    readonly key: string;
    /** 0 if it was there on entry, and then `write` is null. */
    readonly step: number;
    readonly write: Write | null;
    readonly index: number;
    /** Null if it holds nothing of the matrices. */
    readonly label: Label | null;
    /** Addresses are in hex. A mask's lane is 0 or 1. Null if the trace does not give it. */
    readonly value: number | string | null;
    /** False if a mask or predicate switched it off. Such a lane of memory was not touched. */
    readonly active: boolean;
    readonly made: Making | null;
    /** Factors first, then what was added. Those that held nothing, such as a zero, are left out. */
    readonly sources: Lane[];
    /** Of a lane of memory: its address in hex, and the element of C that lies there. */
    readonly address: string | null;
    readonly elementOfC: [row: number, column: number] | null;
}

export type Bank = "general" | "vector" | "mask" | "za" | "zt0" | "memory";

/** A register, a slice of ZA or a stretch of memory, whole, as a step left it. A tile is one for each slice. */
export interface Write {
    readonly step: number;
    /** Among the step's writes. */
    readonly index: number;
    /** "ymm0", "z3.s", "za0h.s[3]", "memory" */
    readonly name: string;
    readonly bank: Bank;
    /** Of a register: xmm3 and zmm3 are both 3. */
    readonly number: number;
    readonly count: number;
    readonly laneBytes: number;
    lane(index: number): Lane;
}

export interface Step {
    /** From 1. */
    readonly number: number;
    /** Index of `listing`. */
    readonly entry: number;
    /** It multiplies numbers of the matrices; it stores to C (to any memory, if the matrices are not known). */
    readonly multiplies: boolean;
    readonly stores: boolean;
    readonly writes: Write[];
    /** The registers that it reads. */
    readonly reads: { name: string; bank: Bank; number: number }[];
    /** What it read from memory. A factor that came from a register is among the sources of a written lane. */
    readonly loads: { address: string; label: Label | null }[];
}

/** The machine after a step. It is made in about a millisecond, for any step and in any order. */
export interface State {
    /** The last write to each register that has had one, by bank and number. Not ZA. */
    registers: Write[];
    /** The last write to a cell of a tile whose elements are `Recording.zaElementBytes` wide. */
    zaCell(tile: number, row: number, column: number): Lane | null;
    /** The last store to an element of C. */
    stored(row: number, column: number): Lane | null;
}

export interface Recording {
    /** "mm.c: mm(M, N, K, A, B, C), f32, row-major, C = A*B, AVX-512" */
    title: string;
    isa: "x86" | "a64";
    type: "f32" | "f64" | "i32";
    /** Null for an unlabelled trace. */
    matrices: Record<MatrixName, Matrix> | null;
    alpha: number;
    beta: number;
    /** ZA is `zaElementBytes` tiles of `zaSide` x `zaSide` cells. The side is 0 if the run never wrote to it. */
    zaSide: number;
    zaElementBytes: number;
    listing: Entry[];
    groups: Group[];
    /** A loop comes before those within it. */
    loops: Loop[];
    /** The root cause first. Empty if the kernel is correct or was not checked. */
    findings: Finding[];
    checked: boolean;
    ending: "returned" | "truncated" | "faulted";
    /** Sentences for the user, such as that the limit of steps was reached. */
    notes: string[];

    stepCount: number;
    /** From 1 to stepCount. */
    step(number: number): Step;
    /** From 0, which is before the first step. */
    stateAfter(number: number): State;
    /** These three unpack nothing, and so suit a search through all steps. */
    entryOf(number: number): number;
    multiplies(number: number): boolean;
    stores(number: number): boolean;
    /** The steps that store to an element of C, ascending. */
    storesTo(row: number, column: number): number[];
}
