/** @file Reads the tables of numbers that html_page.c writes, where their form is described. */

const FIRST_DIGIT = 63;
const DIGIT_BASE = 32;

/**
 * @param {Document} source
 * @param {string} name
 * @param {number} columnCount
 * @returns {Float64Array[]} its columns; each is empty if the page has no such table
 */
export function readColumns(source, name, columnCount) {
    const digits = new TextEncoder().encode(
        source.getElementById(`data-${name}`)?.textContent ?? '',
    );
    const rowCount = countNumbers(digits) / columnCount;
    if (!Number.isInteger(rowCount)) throw new Error(`its table "${name}" is damaged`);
    const columns = Array.from({ length: columnCount }, () => new Float64Array(rowCount));
    let at = 0;
    for (let row = 0; row < rowCount; row++) {
        for (let i = 0; i < columnCount; i++) {
            let digit = digits[at++] - FIRST_DIGIT;
            const isNegative = digit & 1;
            let step = (digit & (DIGIT_BASE - 1)) >> 1;
            for (let scale = DIGIT_BASE / 2; digit >= DIGIT_BASE; scale *= DIGIT_BASE) {
                digit = digits[at++] - FIRST_DIGIT;
                step += (digit & (DIGIT_BASE - 1)) * scale;
            }
            const column = columns[i];
            column[row] = (row ? column[row - 1] : 0) + (isNegative ? -step - 1 : step);
        }
    }
    return columns;
}

/** @param {Uint8Array} digits */
function countNumbers(digits) {
    let count = digits.length;
    for (let at = 0; at < digits.length; at++) count -= (digits[at] - FIRST_DIGIT) >> 5;
    return count;
}
