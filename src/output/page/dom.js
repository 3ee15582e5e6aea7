/** @file Small helpers over the document. Text only ever enters it as text nodes. */

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
    const found = document.getElementById(id);
    if (!found) throw new Error(`it has no element "${id}"`);
    return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node|string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children);
    return made;
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {...(Node|string)} children
 */
export function button(className, onClick, ...children) {
    const made = element('button', className, ...children);
    made.addEventListener('click', onClick);
    return made;
}

/**
 * Clears a canvas, gives it one pixel for each of the screen's, and scales it to CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function freshContext(canvas, width, height) {
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    canvas.style.width = `${width}px`;
    canvas.style.height = `${height}px`;
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.scale(devicePixelRatio, devicePixelRatio);
    context.textBaseline = 'middle';
    return context;
}

/** @param {string} name a custom property of the theme, without its dashes */
export function themeValue(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * Shows the tooltip beside a point of the window.
 * @param {number} x
 * @param {number} y
 * @param {Node[]} content
 */
export function showTooltip(x, y, content) {
    const gap = 14;
    const tooltip = byId('tooltip');
    tooltip.replaceChildren(...content);
    tooltip.hidden = false;
    const { offsetWidth: width, offsetHeight: height } = tooltip;
    const left = Math.max(0, Math.min(x + gap, innerWidth - width - gap));
    const top = y + gap + height < innerHeight ? y + gap : Math.max(0, y - gap - height);
    tooltip.style.translate = `${left}px ${top}px`;
}

export function hideTooltip() {
    byId('tooltip').hidden = true;
}

/**
 * A grid of figures for a tooltip: a caption, then values.
 * @param {string[][]} rows
 */
export function figureGrid(rows) {
    const cells = (/** @type {string[]} */ row) => row.map((text) => element('td', '', text));
    return element('table', 'figures', ...rows.map((row) => element('tr', '', ...cells(row))));
}
