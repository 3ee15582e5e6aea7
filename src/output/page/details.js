/** @file The chosen method's callers, callees and hot lines. */

import { button, byId, element } from './dom.js';
import { formatShare, formatWeight } from './format.js';
import { nameElement } from './names.js';
import { update } from './state.js';
import { barCell } from './table.js';
/** @import { MethodWeights } from './methods.js' */
/** @import { Subject } from './subject.js' */
/** @import { Weights } from './tree.js' */

const MOST_ENTRIES = 100;
const ENTRIES_AT_FIRST = 5;

/** @typedef {{key: number, weight: number}} Entry */

/**
 * The keys' totals, heaviest first. A sample counts once for a key, as it does for a method.
 * @param {Weights} weights
 * @param {Int32Array} nodes in order
 * @param {(node: number) => number} keyOf 0 leaves the node out
 * @returns {Entry[]}
 */
function rank({ tree, total }, nodes, keyOf) {
    /** @type {Map<number, Entry & {countedUntil: number}>} */
    const entries = new Map();
    for (const node of nodes) {
        const key = keyOf(node);
        const entry = entries.get(key) ?? { key, weight: 0, countedUntil: 0 };
        if (key === 0 || node < entry.countedUntil) continue;
        entry.weight += total[node];
        entry.countedUntil = tree.end[node];
        entries.set(key, entry);
    }
    return [...entries.values()].sort((a, b) => b.weight - a.weight);
}

/**
 * @param {Weights} weights
 * @param {number} chosen
 */
function neighbours(weights, chosen) {
    const { parent, end, method, frame, frames } = weights.tree;
    const own = [];
    const below = [];
    for (let node = method.indexOf(chosen); node > 0; node = method.indexOf(chosen, node + 1)) {
        if (weights.total[node] === 0) continue;
        own.push(node);
        for (let child = node + 1; child < end[node]; child = end[child])
            if (weights.total[child] > 0) below.push(child);
    }
    const nodes = new Int32Array(own);
    return {
        callers: rank(weights, nodes, (node) => method[parent[node]]),
        callees: rank(weights, new Int32Array(below).sort(), (node) => method[node]),
        lines: rank(weights, nodes, (node) => frames.line[frame[node]]),
    };
}

/**
 * @param {string} title
 * @param {Entry[]} entries
 * @param {(entry: Entry) => HTMLElement} draw
 */
function entrySection(title, entries, draw) {
    const section = element('section', '', element('h3', '', title));
    section.ariaLabel = title;
    section.hidden = entries.length === 0;
    section.append(...entries.slice(0, ENTRIES_AT_FIRST).map(draw));
    const rest = entries.slice(ENTRIES_AT_FIRST, MOST_ENTRIES);
    const more = button(
        'more-entries',
        () => more.replaceWith(...rest.map(draw)),
        `${rest.length} more`,
    );
    if (rest.length > 0) section.append(more);
    return section;
}

/**
 * @param {Subject} subject
 * @param {MethodWeights|undefined} row that of the chosen method
 */
export function showDetails({ weights, unit }, row) {
    const panel = byId('details');
    panel.hidden = !row;
    if (!row) return;
    const { method: chosen, self, total } = row;
    const { names, files, methodKind } = weights.tree.frames;
    const { callers, callees, lines } = neighbours(weights, chosen);
    const share = (/** @type {number} */ weight) =>
        barCell(formatShare(weight, total), weight / total);
    const methodEntry = (/** @type {Entry} */ { key, weight }) =>
        button(
            'entry',
            () => update({ method: names[key] }),
            share(weight),
            nameElement(names[key], methodKind[key]),
        );
    const lineEntry = (/** @type {Entry} */ { key, weight }) =>
        element(
            'div',
            'entry',
            share(weight),
            element('span', 'name', files[chosen] ? `${files[chosen]}:${key}` : `line ${key}`),
        );
    const figure = (/** @type {number} */ weight) =>
        `${formatWeight(weight, unit)} (${formatShare(weight, weights.total[0])})`;
    const close = button('icon', () => update({ method: '' }), '×');
    close.ariaLabel = 'Close';
    const { scrollTop } = panel;
    const hadFocus = panel.contains(document.activeElement);
    panel.replaceChildren(
        element(
            'header',
            '',
            element('h2', '', nameElement(names[chosen], methodKind[chosen])),
            close,
        ),
        element('p', 'note', `Total ${figure(total)} · self ${figure(self)}`),
        entrySection('Callers', callers, methodEntry),
        entrySection('Callees', callees, methodEntry),
        entrySection('Hot lines', lines, lineEntry),
    );
    panel.scrollTop = panel.dataset.method === names[chosen] ? scrollTop : 0;
    panel.dataset.method = names[chosen];
    if (hadFocus) panel.focus();
}
