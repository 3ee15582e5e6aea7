/** @file What lets every change redraw the whole page and still cost only what it touched. */

/**
 * Remembers the last result, for as long as the arguments stay the same.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...values: Arguments) => Result} compute
 * @returns {(...values: Arguments) => Result}
 */
export function memo(compute) {
    /** @type {{values: Arguments, result: Result}|undefined} */
    let last;
    return (...values) => {
        if (!last || last.values.some((value, i) => !Object.is(value, values[i])))
            last = { values, result: compute(...values) };
        return last.result;
    };
}
