/** @file The flame graph on the page: scrolling, pointing, zooming and keys. */

import { byId, hideTooltip, showTooltip } from './dom.js';
import { ROW_HEIGHT, layOut } from './flame_layout.js';
import { paintFlame } from './flame_paint.js';
import { describeCell } from './flame_tooltip.js';
import { memo } from './memo.js';
import { state, update } from './state.js';
/** @import { Box } from './boxes.js' */
/** @import { Cell } from './flame_layout.js' */
/** @import { Scene } from './flame_paint.js' */

/** How many rows stay in view above a box that is scrolled to, the root among them. */
const ROWS_OF_CONTEXT = 3;

export class FlameGraph {
    constructor() {
        this.viewport = byId('flame');
        this.canvas = /** @type {HTMLCanvasElement} */ (byId('flame-canvas'));
        this.outline = byId('flame-cursor');
        /** @type {Scene|null} */
        this.scene = null;
        /** @type {Cell[][]} */
        this.rows = [];
        /** @type {Cell|undefined} */
        this.cursor = undefined;
        /** @type {{x: number, y: number}|undefined} in the window, while it is over the graph */
        this.pointer = undefined;
        this.layOut = memo(layOut);
        this.shownPlace = '';
        new ResizeObserver(() => this.draw()).observe(this.viewport);
        this.viewport.addEventListener('scroll', () => this.draw());
        this.viewport.addEventListener('keydown', (event) => this.onKey(event));
        this.viewport.addEventListener('blur', () => this.point(undefined));
        this.canvas.addEventListener('mouseleave', () => this.point(undefined));
        this.canvas.addEventListener('mousemove', ({ x, y }) =>
            this.point(this.cellAt({ x, y }), { x, y }),
        );
        this.canvas.addEventListener('click', (event) => this.zoomTo(this.cellAt(event)?.box));
    }

    /** @param {Scene} scene */
    show(scene) {
        this.scene = scene;
        this.draw();
    }

    draw() {
        const { scene, viewport } = this;
        if (!scene || viewport.clientWidth === 0) return;
        this.rows = this.layOut(scene.focus, viewport.clientWidth);
        const top = Math.max(0, scene.focus.depth - ROWS_OF_CONTEXT) * ROW_HEIGHT;
        const height = Math.max((this.rows.length + 1) * ROW_HEIGHT, top + viewport.clientHeight);
        byId('flame-extent').style.height = `${height}px`;
        const place = [state.tab, state.reverse, scene.focus.path()].join();
        if (place !== this.shownPlace) viewport.scrollTop = top;
        this.shownPlace = place;
        paintFlame(this.canvas, viewport, this.rows, scene);
        if (this.pointer) this.point(this.cellAt(this.pointer), this.pointer);
        else if (this.cursor && !this.rows[this.cursor.box.depth]?.includes(this.cursor))
            this.point(undefined);
    }

    /** @param {{x: number, y: number}} point in the window */
    cellAt(point) {
        const { left, top } = this.viewport.getBoundingClientRect();
        const [offsetX, offsetY] = [point.x - left, point.y - top];
        const y = offsetY < ROW_HEIGHT ? 0 : offsetY + this.viewport.scrollTop;
        const row = this.rows[Math.floor(y / ROW_HEIGHT)];
        return row?.find(({ x, width }) => offsetX >= x && offsetX < x + width);
    }

    /**
     * Outlines and describes a cell.
     * @param {Cell|undefined} cell
     * @param {{x: number, y: number}} [pointer]
     */
    point(cell, pointer) {
        this.cursor = cell;
        this.pointer = pointer;
        this.outline.hidden = !cell;
        this.canvas.style.cursor = cell ? 'pointer' : '';
        if (!cell || !this.scene) {
            hideTooltip();
            return;
        }
        const depth = cell.box.depth + Number(cell.isRest);
        const top = depth === 0 ? this.viewport.scrollTop : depth * ROW_HEIGHT;
        Object.assign(this.outline.style, {
            left: `${cell.x}px`,
            top: `${top}px`,
            width: `${Math.max(2, cell.width - 1)}px`,
            height: `${ROW_HEIGHT - 1}px`,
        });
        const { left, bottom } = this.outline.getBoundingClientRect();
        showTooltip(pointer?.x ?? left, pointer?.y ?? bottom, describeCell(cell, this.scene));
    }

    /** @param {Box|null|undefined} box */
    zoomTo(box) {
        if (box) update({ zoom: box.path(), method: box.parent ? box.name : '' });
    }

    /** @param {Box|null|undefined} box scrolled into view and pointed at, if it is drawn */
    moveTo(box) {
        const cell = box && this.rows[box.depth]?.find((each) => each.box === box);
        if (!cell) return;
        const { viewport } = this;
        const latest = (box.depth - ROWS_OF_CONTEXT) * ROW_HEIGHT;
        const earliest = (box.depth + 2 * ROWS_OF_CONTEXT) * ROW_HEIGHT - viewport.clientHeight;
        viewport.scrollTop = Math.min(latest, Math.max(earliest, viewport.scrollTop));
        this.point(cell);
    }

    /** @param {number} step 1 for the next match of the search, widest first; -1 for the previous */
    moveToMatch(step) {
        const found = this.rows
            .slice(this.scene?.focus.depth)
            .flat()
            .filter(({ box, isRest }) => !isRest && this.scene?.matches?.[box.method])
            .sort((a, b) => b.width - a.width);
        const at = found.findIndex((cell) => cell === this.cursor);
        this.moveTo(found.at((at < 0 ? Math.min(0, step) : at + step) % found.length)?.box);
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        if (!this.scene || event.altKey || event.ctrlKey || event.metaKey) return;
        const { focus } = this.scene;
        const box = this.cursor?.box ?? focus;
        const row = this.rows[box.depth].filter((cell) => !cell.isRest).map((cell) => cell.box);
        /** @type {Record<string, () => void>} */
        const actions = {
            ArrowUp: () => this.moveTo(box.parent),
            ArrowDown: () =>
                this.moveTo(this.rows[box.depth + 1]?.find((cell) => cell.box.parent === box)?.box),
            ArrowLeft: () => this.moveTo(row[row.indexOf(box) - 1]),
            ArrowRight: () => this.moveTo(row[row.indexOf(box) + 1]),
            Enter: () => this.zoomTo(box),
            Backspace: () => this.zoomTo(focus.parent),
        };
        if (!Object.hasOwn(actions, event.key)) return;
        event.preventDefault();
        actions[event.key]();
    }
}
