/* Finds and makes elements. Strings only ever become text nodes, so nothing of the user's is read as markup. */

/** @param {string} id */
export function byId(id) {
    const found = document.getElementById(id);
    if (!found) throw new Error(`the page has no #${id}`);
    return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
}

/**
 * Scrolls a pane, and never the page, so that a row of it is well inside.
 * @param {HTMLElement} pane
 * @param {HTMLElement} row
 */
export function reveal(pane, row) {
    const margin = Math.min(40, pane.clientHeight / 4);
    const top = row.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    if (top < margin || top + row.offsetHeight > pane.clientHeight - margin)
        pane.scrollTop += top - pane.clientHeight / 3;
}

/**
 * Gives a canvas its size in CSS pixels and clears it, sharp on any screen.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function freshContext(canvas, width, height) {
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    context.globalAlpha = 1;
    return context;
}

/**
 * Shows a tip beside the pointer while it is over something that has one.
 * @param {HTMLElement} area
 * @param {(event: MouseEvent) => string | undefined} tipAt
 */
export function offerTips(area, tipAt) {
    const tip = byId("tip");
    area.addEventListener("mousemove", (event) => {
        tip.textContent = tipAt(event) ?? "";
        tip.hidden = !tip.textContent;
        tip.style.left = "0";
        tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 4))}px`;
        tip.style.top = `${Math.max(4, event.clientY - tip.offsetHeight - 12)}px`;
    });
    area.addEventListener("mouseleave", () => (tip.hidden = true));
}

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
