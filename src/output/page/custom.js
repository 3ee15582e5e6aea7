/** @file The application's own events, from what html_custom.c wrote. They are kept calls too. */

import { NumberReader, readColumns } from './columns.js';
/** @import { KeptCall } from './profile.js' */

/**
 * @typedef {object} CustomField
 * @property {string} name
 * @property {'text'|'number'|'ns'|'bytes'} kind
 */

/**
 * @typedef {object} CustomType
 * @property {string} name
 * @property {number} count of all its events; the longest were kept
 * @property {CustomField[]} fields
 */

/**
 * @typedef {object} CustomPart
 * @property {CustomType} type
 * @property {string[]} values one for each of its fields
 * @property {number} labels
 */

const PERCENTILES = [50, 90, 99, 99.9];

/**
 * @param {Document} source
 * @param {CustomType[]} types
 * @param {string[]} texts
 * @returns {KeptCall[]}
 */
export function readCustomEvents(source, types, texts) {
    return types.flatMap((type, index) => {
        const columns = readColumns(source, `${index}-custom`, 6);
        const [times, durations, threads, labels, failed, stacks] = columns;
        const places = new NumberReader(source, `${index}-fields`);
        return Array.from(times, (timeUs, i) => ({
            start: timeUs * 1000,
            duration: durations[i],
            thread: threads[i],
            method: type.name,
            threw: failed[i] ? 'failed' : '',
            stack: stacks[i],
            custom: {
                type,
                values: type.fields.map(() => texts[places.next()]),
                labels: labels[i],
            },
        }));
    });
}

/**
 * The types among events of one name: several, if their class changed.
 * @param {KeptCall[]} calls
 */
export function typesAmong(calls) {
    return [...new Set(calls.map(({ custom }) => custom?.type))].filter((type) => !!type);
}

/**
 * The least duration at or past each percentile that the kept events reach down to.
 * @param {KeptCall[]} kept
 * @returns {Record<string, number>}
 */
export function customThresholds(kept) {
    const count = typesAmong(kept).reduce((sum, type) => sum + type.count, 0);
    const longestFirst = Float64Array.from(kept, ({ duration }) => duration)
        .sort()
        .reverse();
    const entries = PERCENTILES.map((percent) => [
        `p${percent}`,
        longestFirst[Math.ceil((count * (100 - percent)) / 100 - 1e-6) - 1],
    ]);
    return Object.fromEntries(entries.filter(([, leastNs]) => leastNs));
}

/**
 * @param {KeptCall} call
 * @param {string} field
 */
export function fieldValue({ custom }, field) {
    return custom?.values[custom.type.fields.findIndex(({ name }) => name === field)] ?? '';
}
