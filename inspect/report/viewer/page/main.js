/* Sets up the panels, and draws them all whenever the view changes. */
import { setUpCode, showCode } from "./code.js";
import { setUpControls, showControls } from "./controls.js";
import { byId } from "./dom.js";
import { setUpFindings, viewOfFinding } from "./finding.js";
import { historyOfSelection } from "./history.js";
import { showInspector } from "./inspector.js";
import { linkedView, setUpLink, showLink } from "./link.js";
import { momentAt } from "./moment.js";
import { showNow } from "./now.js";
import { setUpProduct } from "./product.js";
import { setUpRegisters, showRegisters } from "./registers.js";
import { followSystemTheme } from "./theme.js";
import { Tiles } from "./tiles.js";
import { multiplySteps, recording, update, view, watch } from "./view.js";

let moment = momentAt(0);
const product = setUpProduct(moment);
const tiles = new Tiles(moment);

function draw() {
    if ((moment.step?.number ?? 0) !== view.step) moment = momentAt(view.step);
    const history = view.selection && historyOfSelection(view.selection, moment);
    showControls();
    product?.show(moment, history?.elements ?? new Set());
    tiles.show(moment);
    showRegisters(moment);
    showNow(moment.step);
    showInspector(history, moment);
    showCode(moment.step?.entry);
    showLink();
}

/** A link's step; else the fault; else the first multiply, since a prologue shows nothing of the matrices. */
function openingView() {
    const [finding] = recording.findings;
    return linkedView() ?? (finding ? viewOfFinding(finding) : { step: multiplySteps[0] ?? 1 });
}

document.title = `${recording.title} - glassmm`;
byId("title").textContent = byId("title").title = recording.title;
followSystemTheme(update);
setUpFindings();
setUpCode();
setUpRegisters();
setUpControls();
setUpLink();
addEventListener("resize", () => update());
watch(draw);
update(openingView());
