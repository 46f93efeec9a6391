/* Chooses light or dark, and hands the theme's colours to the canvases. */

/** @typedef {"a" | "b" | "c" | "other"} Hue */

export const palette = {
    a: "",
    b: "",
    c: "",
    other: "",
    wrong: "",
    panel: "",
    line: "",
    empty: "",
    ink: "",
    soft: "",
    mono: "",
};

/** @param {boolean} dark */
function applyTheme(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    const style = getComputedStyle(document.documentElement);
    for (const name of /** @type {(keyof typeof palette)[]} */ (Object.keys(palette)))
        palette[name] = style.getPropertyValue(`--${name}`).trim();
}

export function switchTheme() {
    applyTheme(document.documentElement.dataset.theme !== "dark");
}

/** @param {() => void} repaint */
export function followSystemTheme(repaint) {
    const prefersDark = matchMedia("(prefers-color-scheme: dark)");
    applyTheme(prefersDark.matches);
    prefersDark.addEventListener("change", () => {
        applyTheme(prefersDark.matches);
        repaint();
    });
}
