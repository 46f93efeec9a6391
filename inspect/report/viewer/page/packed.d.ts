/* The JSON in the element #recording, which ../steps.c writes and unpack.js reads.
 *
 * A step is a form, which every pass of a loop shares, and a few arguments of its own. Forms are built from
 * tuples, lists of whole numbers that refer to one another by index:
 *
 *   form     instruction, deeds (1 multiplies, 2 stores), count of arguments, bytes of values, writes, reads
 *   writes   operand...            reads is the same
 *   operand  name, bank, number, bytes in a lane, kind of values, lanes, high, low, offsets
 *   lanes    lane...
 *   lane     active, making or -1, LABEL, SOURCE...
 *   offsets  for each lane, from the start of ZA, or from the address high * 2^32 + arguments[low]
 *
 *   LABEL    -1; or pattern, base, and for each of the pattern's numbers what to add to arguments[base + i]
 *   SOURCE   -1, LABEL for a value that was there on entry; or age, write, lane, of the step that came
 *            arguments[age] steps before
 *
 * Banks and makings count as in decode.h and labeller.h, with "kept" last. The kinds of values are none, integer,
 * integer that may be a low address, float, float that follows from the lane's sources, and mask. */
import type { MatrixName, Recording, Role } from "./recording.js";

/** In the text, # stands for a decimal number and @ for one in hex. With a matrix, a row and a column come first. */
export type Pattern = [text: string, role: Role, matrix: MatrixName | null, numbers: number];

export interface PackedMatrix {
    rows: number;
    columns: number;
    address: string;
    /** In elements. */
    rowStep: number;
    columnStep: number;
    /** Where its elements begin in `Packed.values`, by rows; or -1. */
    values: number;
}

type Plain = "title" | "isa" | "type" | "alpha" | "beta" | "ending" | "notes" | "checked";

export interface Packed extends Pick<Recording, Plain | "listing" | "groups" | "loops" | "findings"> {
    matrices: Record<MatrixName, PackedMatrix> | null;
    /** In a row of ZA. */
    zaBytes: number;
    names: string[];
    patterns: Pattern[];
    /** For each instruction that a form names, its index in the listing. */
    entryOf: number[];
    tuples: number[][];
    /** For each step, the index of its form. */
    forms: number[];
    /** Of all steps, one after another. */
    arguments: number[];
    /** In base64: the bytes that each step wrote, and then the matrices. */
    values: string;
}
