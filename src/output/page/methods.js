/** @file The table of methods: self and total, or how each changed when two sides are compared. */

import { element } from './dom.js';
import { formatChange, formatShare, formatWeight } from './format.js';
import { nameElement } from './names.js';
import { state, update } from './state.js';
import { barCell, rowComparator, validOrder } from './table.js';
import { sumByMethod } from './tree.js';
/** @import { Comparison, MethodChange, Subject } from './subject.js' */
/** @import { Column, Listing } from './table.js' */
/** @import { Frames } from './tree.js' */

/** @typedef {{method: number, self: number, total: number}} MethodWeights */

/**
 * @param {Subject} subject
 * @returns {MethodWeights[]}
 */
export function weighMethods({ weights }) {
    const { self, total } = sumByMethod(weights);
    /** @type {MethodWeights[]} */
    const rows = [];
    total.forEach(
        (sum, method) => sum > 0 && rows.push({ method, self: self[method], total: sum }),
    );
    return rows.sort((a, b) => b.total - a.total);
}

/**
 * @param {Frames} frames
 * @returns {Column<{method: number}>}
 */
function methodColumn({ names, methodKind }) {
    return {
        key: 'name',
        title: 'Method',
        width: 'minmax(0, 1fr)',
        isText: true,
        cell: ({ method }) => nameElement(names[method], methodKind[method]),
        value: ({ method }) => names[method],
    };
}

/**
 * @param {Subject} subject
 * @param {MethodWeights[]} rows
 * @param {'self'|'total'} key
 * @param {string} title
 * @param {boolean} isWide
 * @returns {Column<MethodWeights>}
 */
function weightColumn({ weights, unit }, rows, key, title, isWide) {
    const whole = weights.total[0];
    const largest = rows.reduce((most, row) => Math.max(most, row[key]), 0);
    const cell = (/** @type {MethodWeights} */ row) => {
        const made = barCell(formatShare(row[key], whole), row[key] / largest);
        made.title = formatWeight(row[key], unit);
        if (isWide) made.prepend(element('span', 'amount', made.title));
        return made;
    };
    return { key, title, width: isWide ? '136px' : '64px', cell, value: (row) => row[key] };
}

/**
 * Growth beyond noise comes first, then shrinking beyond noise, then the rest.
 * @param {Comparison} comparison
 * @param {'self'|'total'} key
 * @param {string} title
 * @returns {Column<MethodChange>[]}
 */
function changeColumns({ captions, whole }, key, title) {
    /** @type {(side: 'before'|'after', caption: string) => Column<MethodChange>} */
    const sideColumn = (side, caption) => ({
        key: `${key}-${side}`,
        title: caption,
        width: '62px',
        cell: (row) => formatShare(row[key][side], whole),
        value: (row) => row[key][side],
    });
    return [
        {
            key,
            title,
            width: title.length > 6 ? '104px' : '68px',
            cell: ({ [key]: { before, after, strength } }) =>
                element(
                    'span',
                    ['less', 'noise', 'more'][Math.sign(strength) + 1],
                    formatChange(after - before, whole),
                ),
            value: ({ [key]: { before, after, strength } }) =>
                Math.abs(after - before) / whole + [1e6, 0, 2e6][Math.sign(strength) + 1],
        },
        sideColumn('before', captions[0]),
        sideColumn('after', captions[1]),
    ];
}

/**
 * @template {{method: number}} Row
 * @param {Frames} frames
 * @param {Column<Row>[]} figures the first sets the order, unless the reader chose another
 * @param {Row[]} rows
 * @param {Uint8Array|null} matches
 * @param {string} wantedOrder
 * @returns {Listing<Row>}
 */
function listRows(frames, figures, rows, matches, wantedOrder) {
    /** @type {Column<Row>[]} */
    const columns = [...figures, methodColumn(frames)];
    const order = validOrder(columns, wantedOrder, columns[0].key);
    return {
        columns,
        rows: rows
            .filter(({ method }) => !matches || matches[method])
            .sort(rowComparator(columns, order)),
        order,
        onOrder: (sort) => update({ sort }),
        isChosen: ({ method }) => frames.names[method] === state.method,
        onChoose: ({ method }) => update({ method: frames.names[method] }),
        emptyText: matches ? 'No method matches the search.' : 'No samples.',
    };
}

/**
 * @param {Subject} subject
 * @param {MethodWeights[]} rows
 * @param {Uint8Array|null} matches
 * @param {string} order
 * @param {boolean} isWide
 */
export function listMethods(subject, rows, matches, order, isWide) {
    const figures = [
        weightColumn(subject, rows, 'self', 'Self', isWide),
        weightColumn(subject, rows, 'total', 'Total', isWide),
    ];
    return listRows(subject.weights.tree.frames, figures, rows, matches, order);
}

/**
 * @param {Comparison} comparison
 * @param {Uint8Array|null} matches
 * @param {string} order
 * @param {boolean} isWide
 */
export function listChanges(comparison, matches, order, isWide) {
    const figures = isWide
        ? [
              ...changeColumns(comparison, 'self', 'Self change'),
              ...changeColumns(comparison, 'total', 'Total change'),
          ]
        : changeColumns(comparison, 'self', 'Self ±');
    return listRows(comparison.after.tree.frames, figures, comparison.changes, matches, order);
}
