/** @file The chosen method's callers, callees and hot lines. */

import { button, byId, element } from './dom.js';
import { formatShare, formatWeight } from './format.js';
import { nameElement } from './names.js';
import { update } from './state.js';
import { barCell } from './table.js';
import { sumByKey } from './tree.js';
/** @import { Subject } from './subject.js' */
/** @import { Weights } from './tree.js' */

const MOST_ENTRIES = 100;
const ENTRIES_AT_FIRST = 5;

/** @typedef {{key: number, weight: number}} Entry */

/**
 * The keys' totals, heaviest first.
 * @param {Weights} weights
 * @param {Int32Array} keys by node
 * @param {number} keyCount
 */
function rank(weights, keys, keyCount) {
    /** @type {Entry[]} */
    const entries = [];
    sumByKey(weights, keys, keyCount).total.forEach(
        (weight, key) => weight > 0 && entries.push({ key, weight }),
    );
    return entries.sort((a, b) => b.weight - a.weight);
}

/**
 * @param {Weights} weights
 * @param {number} chosen
 */
function neighbours(weights, chosen) {
    const { parent, method, frame, frames } = weights.tree;
    const [own, callers, callees, lines] = Array.from(
        { length: 4 },
        () => new Int32Array(parent.length),
    );
    /** @type {Map<number, number>} */
    const lineKeys = new Map([[0, 0]]);
    for (let node = 1; node < parent.length; node++) {
        if (method[parent[node]] === chosen) callees[node] = method[node];
        if (method[node] !== chosen) continue;
        const line = frames.line[frame[node]];
        if (!lineKeys.has(line)) lineKeys.set(line, lineKeys.size);
        lines[node] = lineKeys.get(line) ?? 0;
        callers[node] = method[parent[node]];
        own[node] = 1;
    }
    const { self, total } = sumByKey(weights, own, 2);
    const lineNumbers = [...lineKeys.keys()];
    return {
        self: self[1],
        total: total[1],
        callers: rank(weights, callers, frames.names.length),
        callees: rank(weights, callees, frames.names.length),
        lines: rank(weights, lines, lineKeys.size).map(({ key, weight }) => ({
            key: lineNumbers[key],
            weight,
        })),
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
 * @param {number} chosen the method; 0 or less for none
 */
export function showDetails({ weights, unit, comparison }, chosen) {
    const panel = byId('details');
    panel.hidden = chosen <= 0 || Boolean(comparison);
    if (panel.hidden) return;
    const { names, files, methodKind } = weights.tree.frames;
    const { self, total, callers, callees, lines } = neighbours(weights, chosen);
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
    panel.scrollTop = 0;
    if (hadFocus) panel.focus();
}
