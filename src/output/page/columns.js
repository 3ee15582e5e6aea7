/** @file Reads the tables of numbers that html_page.c writes, where their form is described. */

const FIRST_DIGIT = 63;
const DIGIT_BITS = 5;
const DIGIT_BASE = 1 << DIGIT_BITS;

export class NumberReader {
    /**
     * @param {Document} source
     * @param {string} name of the table; one that the page lacks is empty
     */
    constructor(source, name) {
        this.digits = source.getElementById(`data-${name}`)?.textContent ?? '';
        this.at = 0;
    }

    count() {
        const { digits } = this;
        let count = digits.length;
        for (let at = 0; at < digits.length; at++)
            count -= (digits.charCodeAt(at) - FIRST_DIGIT) >> DIGIT_BITS;
        return count;
    }

    next() {
        let digit = this.digits.charCodeAt(this.at++) - FIRST_DIGIT;
        let value = digit & (DIGIT_BASE - 1);
        for (let scale = DIGIT_BASE; digit >= DIGIT_BASE; scale *= DIGIT_BASE) {
            digit = this.digits.charCodeAt(this.at++) - FIRST_DIGIT;
            value += (digit & (DIGIT_BASE - 1)) * scale;
        }
        return value;
    }
}

/**
 * @param {Document} source
 * @param {string} name
 * @param {number} columnCount
 * @returns {Float64Array[]}
 */
export function readColumns(source, name, columnCount) {
    const numbers = new NumberReader(source, name);
    const rowCount = numbers.count() / columnCount;
    if (!Number.isInteger(rowCount)) throw new Error(`its table "${name}" is damaged`);
    const columns = Array.from({ length: columnCount }, () => new Float64Array(rowCount));
    const last = new Float64Array(columnCount);
    for (let row = 0; row < rowCount; row++) {
        for (let i = 0; i < columnCount; i++) {
            const zigzag = numbers.next();
            columns[i][row] = last[i] += zigzag & 1 ? -(zigzag + 1) / 2 : zigzag / 2;
        }
    }
    return columns;
}
