/* node unpack.mjs PAGE: prints as JSON all that the page's own modules unpack from its data. */
import { readFileSync } from "node:fs";

const html = readFileSync(process.argv[2], "utf8");
const script = (start) => html.split(start)[1].split("</script>")[0];
const { imports } = JSON.parse(script('<script type="importmap">'));
const PREFIX = "data:text/javascript;base64,";

/* Node has no import maps. */
function resolve(name) {
    const code = Buffer.from(imports[name].slice(PREFIX.length), "base64").toString();
    const resolved = code.replace(/from "([\w-]+\.js)"/g, (_, other) => `from "${resolve(other)}"`);
    return PREFIX + Buffer.from(resolved).toString("base64");
}

globalThis.document = { getElementById: (id) => ({ textContent: script(`id="${id}">`) }) };
const recording = (await import(resolve("unpack.js"))).readRecording();

const count = (length, make) => Array.from({ length }, (_, index) => make(index));
const grid = ({ rows, columns }, cell) => count(rows, (row) => count(columns, (column) => cell(row, column)));
const lanesOf = (write) => count(write.count, (index) => write.lane(index));

function products(lane) {
    if (!lane) return [];
    const { made, sources } = lane;
    if (made !== "product" && made !== "multiply-add") return sources.flatMap(products);
    return [[sources[0].label.text, sources[1].label.text].sort().join("*"), ...products(sources[2])];
}

function stepJson(number) {
    const { entry, multiplies, stores, writes, loads } = recording.step(number);
    const writeJson = (write) => ({
        to: write.name,
        labels: lanesOf(write).map((lane) => lane.label?.text ?? null),
        values: lanesOf(write).map((lane) => lane.value),
    });
    return { asm: recording.listing[entry].text, multiplies, stores, loads, writes: writes.map(writeJson) };
}

const { matrices, title, listing, groups, loops, findings, checked, ending, notes, zaSide } = recording;
const end = recording.stateAfter(recording.stepCount);
const result = { title, listing, groups, loops, findings, checked, ending, notes };
result.steps = count(recording.stepCount, (index) => stepJson(index + 1));
result.tile = grid({ rows: zaSide, columns: zaSide }, (i, j) => end.zaCell(0, i, j)?.label?.text ?? null);
if (matrices) {
    result.A = grid(matrices.A, matrices.A.value);
    result.B = grid(matrices.B, matrices.B.value);
    result.C = grid(matrices.C, (i, j) => end.stored(i, j)?.value ?? null);
    result.products = grid(matrices.C, (i, j) => products(end.stored(i, j)).sort());
}
console.log(JSON.stringify(result));
