/** @file Places the boxes of a flame graph in rows, with the root at the top. */

/** @import { Box } from './boxes.js' */

export const ROW_HEIGHT = 18;
const NARROWEST_BOX = 1;

/**
 * @typedef {object} Cell
 * @property {Box} box
 * @property {number} x
 * @property {number} width
 * @property {boolean} isRest whether it stands for those of the box's children that are too narrow
 */

/**
 * @param {Cell} cell
 * @param {number} scale pixels for a unit of weight
 * @param {Cell[]} row where the children go
 */
function placeChildren(cell, scale, row) {
    let x = cell.x;
    let restWidth = 0;
    for (const box of cell.box.children) {
        const width = box.weight * scale;
        if (width < NARROWEST_BOX) {
            restWidth += width;
        } else {
            row.push({ box, x, width, isRest: false });
            x += width;
        }
    }
    // Left blank, they would pass for the box's own time.
    if (restWidth >= NARROWEST_BOX) row.push({ box: cell.box, x, width: restWidth, isRest: true });
}

/**
 * @param {Box} focus the box that takes the full width
 * @param {number} width
 * @returns {Cell[][]} by depth, each row from left to right
 */
export function layOut(focus, width) {
    const rows = focus.lineage().map((box) => [{ box, x: 0, width, isRest: false }]);
    for (;;) {
        /** @type {Cell[]} */
        const row = [];
        for (const cell of rows[rows.length - 1])
            if (!cell.isRest) placeChildren(cell, width / focus.weight, row);
        if (row.length === 0) return rows;
        rows.push(row);
    }
}
