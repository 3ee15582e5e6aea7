/** @file The timed call tree of traced methods, as a table whose rows fold. */

import { button, element } from './dom.js';
import { formatCount, formatDuration } from './format.js';
import { KIND_JAVA } from './kinds.js';
import { hashText, matchNames, nameElement } from './names.js';
import { state, update } from './state.js';
import { barCell, rowComparator, validOrder } from './table.js';
/** @import { Column, Listing } from './table.js' */

/**
 * @typedef {object} CallNode
 * @property {number} parent a position among the nodes, from 1; 0 above the roots
 * @property {string} method
 * @property {number} calls
 * @property {number} threw
 * @property {number} total_ns
 * @property {number} self_ns
 * @property {number} p50_ns
 * @property {number} p99_ns
 * @property {number} p999_ns
 * @property {number} max_ns
 * @property {[className: string, count: number][]} exceptions
 */

/** @typedef {CallNode & {id: string, depth: number, children: CallRow[], rootNs: number}} CallRow */

const INDENT = 16;
const DEEPEST_INDENT = 30;

const foldedRows = () => new Set(state.folded.split('.').filter(Boolean));

/**
 * @param {CallRow} row
 * @param {boolean} isFolded
 */
function foldRow({ id, children }, isFolded) {
    const folded = foldedRows();
    if (isFolded && children.length > 0) folded.add(id);
    else folded.delete(id);
    update({ folded: [...folded].join('.') });
}

/** @param {CallRow} row */
function callCell(row) {
    const isFolded = foldedRows().has(row.id);
    const twisty = button('twisty', () => foldRow(row, !isFolded), isFolded ? '▶' : '▼');
    twisty.ariaLabel = isFolded ? 'Unfold' : 'Fold';
    twisty.tabIndex = -1;
    twisty.style.marginLeft = `${Math.min(row.depth, DEEPEST_INDENT) * INDENT}px`;
    twisty.style.visibility = row.children.length > 0 ? '' : 'hidden';
    const cell = new DocumentFragment();
    cell.append(twisty, nameElement(row.method, KIND_JAVA));
    return cell;
}

/** @param {CallRow} row */
function threwCell({ threw, exceptions }) {
    if (threw === 0) return '';
    const classes = exceptions.map(([name]) => name.slice(name.lastIndexOf('.') + 1)).join(', ');
    const cell = element('span', 'threw', `${formatCount(threw)} ${classes}`);
    cell.title = exceptions.map(([name, count]) => `${formatCount(count)} ${name}`).join('\n');
    return cell;
}

/**
 * @param {'total_ns'|'self_ns'|'p50_ns'|'p99_ns'|'p999_ns'|'max_ns'} key
 * @param {string} title
 * @param {boolean} hasBar
 * @returns {Column<CallRow>}
 */
function durationColumn(key, title, hasBar) {
    const cell = (/** @type {CallRow} */ row) =>
        hasBar
            ? barCell(formatDuration(row[key]), row[key] / row.rootNs)
            : formatDuration(row[key]);
    return { key, title, width: hasBar ? '110px' : '76px', cell, value: (row) => row[key] };
}

/** @returns {Column<CallRow>[]} */
function callColumns() {
    return [
        {
            key: 'method',
            title: 'Method',
            width: 'minmax(240px, 1fr)',
            isText: true,
            cell: callCell,
            value: (row) => row.method,
        },
        {
            key: 'calls',
            title: 'Calls',
            width: '104px',
            cell: (row) => formatCount(row.calls),
            value: (row) => row.calls,
        },
        durationColumn('total_ns', 'Total', true),
        durationColumn('self_ns', 'Self', true),
        durationColumn('p50_ns', 'p50', false),
        durationColumn('p99_ns', 'p99', false),
        durationColumn('p999_ns', 'p99.9', false),
        durationColumn('max_ns', 'Max', false),
        {
            key: 'threw',
            title: 'Threw',
            width: 'minmax(80px, 0.35fr)',
            isText: true,
            cell: threwCell,
            value: (row) => -row.threw,
        },
    ];
}

/**
 * @param {CallNode[]} nodes
 * @param {string} search keeps the rows that match, and those above them
 * @returns {CallRow[]} the roots
 */
function linkRows(nodes, search) {
    const kept = matchNames(
        nodes.map(({ method }) => method),
        search,
    );
    for (let i = nodes.length - 1; i >= 0; i--) if (kept[i]) kept[nodes[i].parent - 1] = 1;
    const top = { id: '', depth: -1, children: [], rootNs: 0 };
    /** @type {Pick<CallRow, keyof top>[]} */
    const rows = [top];
    nodes.forEach((node, i) => {
        const { id, depth, children, rootNs } = rows[node.parent];
        /** @type {CallRow} */
        const row = {
            ...node,
            id: hashText(id + node.method).toString(36),
            depth: depth + 1,
            children: [],
            rootNs: rootNs || node.total_ns,
        };
        rows.push(row);
        if (kept[i]) children.push(row);
    });
    return top.children;
}

/**
 * @param {CallNode[]} nodes
 * @param {string} search
 * @param {string} wantedOrder among the calls of one caller
 * @returns {Listing<CallRow>}
 */
export function listCallTree(nodes, search, wantedOrder) {
    const columns = callColumns();
    const order = validOrder(columns, wantedOrder, 'total_ns');
    const compare = rowComparator(columns, order);
    const folded = foldedRows();
    const rows = [];
    const waiting = linkRows(nodes, search).sort(compare).reverse();
    for (let row = waiting.pop(); row; row = waiting.pop()) {
        rows.push(row);
        if (!folded.has(row.id)) waiting.push(...row.children.sort(compare).reverse());
    }
    return {
        columns,
        rows,
        order,
        onOrder: (chosen) => update({ order: chosen }),
        isChosen: ({ id }) => id === state.row,
        onChoose: ({ id }) => update({ row: id }),
        onSideways: (row, key) => foldRow(row, key === 'ArrowLeft'),
        emptyText: 'No traced method matches the search.',
    };
}
