/* The buttons, keys and slider that move through the steps. */
import { byId, freshContext } from "./dom.js";
import { neighbour } from "./search.js";
import { palette, switchTheme } from "./theme.js";
import { goTo, multiplySteps, recording, storeSteps, update, view } from "./view.js";

const PLAY_INTERVAL_MS = 250;
const PAGE_STEPS = 100;

const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const stepField = /** @type {HTMLInputElement} */ (byId("step"));
let player = 0;
/** What the timeline was last painted for. */
let painted = "";

/** Where each button leads, if anywhere. @type {Record<string, () => number | undefined>} */
const MOVES = {
    next: () => (view.step < recording.stepCount ? view.step + 1 : undefined),
    previous: () => (view.step > 0 ? view.step - 1 : undefined),
    "next-multiply": () => neighbour(multiplySteps, view.step, 1),
    "previous-multiply": () => neighbour(multiplySteps, view.step, -1),
    "next-store": () => neighbour(storeSteps, view.step, 1),
    "previous-store": () => neighbour(storeSteps, view.step, -1),
};

function playOrPause() {
    clearInterval(player);
    const advance = () => (view.step < recording.stepCount ? goTo(view.step + 1) : playOrPause());
    player = player ? 0 : setInterval(advance, PLAY_INTERVAL_MS);
    byId("play").setAttribute("aria-pressed", `${player !== 0}`);
    byId("play").textContent = player ? "Pause" : "Play";
}

/** By button. @type {Record<string, () => void>} */
const ACTIONS = {
    ...Object.fromEntries(Object.entries(MOVES).map(([id, target]) => [id, () => goTo(target())])),
    play: playOrPause,
    values: () => update({ numbers: !view.numbers }),
    deselect: () => update({ selection: null }),
    help: () => /** @type {HTMLDialogElement} */ (byId("keys")).showModal(),
    theme: () => {
        switchTheme();
        update();
    },
};

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
    ArrowRight: ACTIONS.next,
    ArrowLeft: ACTIONS.previous,
    PageDown: () => goTo(view.step + PAGE_STEPS),
    PageUp: () => goTo(view.step - PAGE_STEPS),
    Home: () => goTo(0),
    End: () => goTo(recording.stepCount),
    m: ACTIONS["next-multiply"],
    M: ACTIONS["previous-multiply"],
    s: ACTIONS["next-store"],
    S: ACTIONS["previous-store"],
    p: ACTIONS.play,
    v: ACTIONS.values,
    t: ACTIONS.theme,
    "?": ACTIONS.help,
    Escape: ACTIONS.deselect,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
    const isForOthers = event.ctrlKey || event.metaKey || event.altKey || event.target === stepField;
    const action = KEYS[event.key];
    if (!action || isForOthers || byId("keys").hasAttribute("open")) return;
    event.preventDefault();
    action();
}

/** Marks the multiplies above and the stores below, so that the kernel's phases show behind the slider. */
function paintTimeline() {
    const canvas = /** @type {HTMLCanvasElement} */ (byId("activity"));
    const { clientWidth: width, clientHeight: height } = canvas;
    if (painted === width + palette.c) return;
    painted = width + palette.c;
    const pen = freshContext(canvas, width, height);
    const thumb = 6;
    [multiplySteps, storeSteps].forEach((steps, band) => {
        pen.fillStyle = band ? palette.soft : palette.c;
        const columns = new Set(steps.map((step) => Math.round(((width - thumb) * step) / recording.stepCount)));
        for (const x of columns) pen.fillRect(x + thumb / 2 - 1, band ? height - 10 : 4, 2, band ? 6 : height - 16);
    });
}

export function setUpControls() {
    for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
    document.addEventListener("keydown", onKey);
    slider.max = stepField.max = `${recording.stepCount}`;
    slider.addEventListener("input", () => goTo(slider.valueAsNumber));
    stepField.addEventListener("change", () => goTo(stepField.value ? stepField.valueAsNumber : view.step));
    stepField.addEventListener("keydown", ({ key }) => key === "Enter" && stepField.blur());
    byId("steps").textContent = recording.stepCount.toLocaleString("en");
}

export function showControls() {
    paintTimeline();
    slider.value = stepField.value = `${view.step}`;
    for (const [id, target] of Object.entries(MOVES)) byId(id).toggleAttribute("disabled", target() === undefined);
    byId("values").setAttribute("aria-pressed", `${view.numbers}`);
}
