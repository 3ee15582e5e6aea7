/** @file The menus and chips that narrow the samples: thread, label, state, idle threads, time. */

import { button, byId, element } from './dom.js';
import { formatCounted, formatDuration, formatOffset, formatShare } from './format.js';
import { memo } from './memo.js';
import { FACETS, sumById } from './selection.js';
import { state, update } from './state.js';
import { idleThreadsOf, selectedRange } from './subject.js';
/** @import { Profile, SampledEvent } from './profile.js' */
/** @import { Facet } from './selection.js' */

const MOST_OPTIONS = 1000;

/**
 * Fills a menu, and keeps in it a chosen value that the data lacks, so that it can be undone.
 * @param {HTMLElement} menu
 * @param {string[][]} options a value and a text for each
 * @param {string} chosen
 */
export function fillMenu(menu, options, chosen) {
    // It may be open, while a live page takes new data.
    if (menu === document.activeElement && /** @type {HTMLSelectElement} */ (menu).value === chosen)
        return;
    const all = options.some(([value]) => value === chosen)
        ? options
        : [...options, [chosen, chosen]];
    menu.replaceChildren(
        ...all.map(([value, text]) => new Option(text, value, false, value === chosen)),
    );
    menu.hidden = all.length < 2;
}

/**
 * A facet's values with their shares, heaviest first. Those that would narrow nothing, such as a
 * pool of one thread, are left out.
 * @param {Profile} profile
 * @param {SampledEvent} event
 * @param {Facet} facet
 */
function facetOptions(profile, { samples }, { key, column, everything, valuesById }) {
    const values = valuesById(profile);
    const sums = sumById(samples[column], samples.weight, values.length);
    const whole = sums.reduce((sum, weight) => sum + weight, 0);
    /** @type {Map<string, {weight: number, members: Set<string>}>} */
    const found = new Map();
    sums.forEach((weight, id) => {
        for (const value of weight > 0 && id > 0 ? values[id] : []) {
            const entry = found.get(value) ?? { weight: 0, members: new Set() };
            entry.weight += weight;
            found.set(value, entry);
            entry.members.add(key === 'thread' ? values[id][0] : value);
        }
    });
    const options = [...found]
        .filter(
            ([value, { weight, members }]) =>
                weight < whole && (members.size > 1 || members.has(value)),
        )
        .sort(([, a], [, b]) => b.weight - a.weight)
        .slice(0, MOST_OPTIONS)
        .map(([value, { weight }]) => [value, `${value} (${formatShare(weight, whole)})`]);
    return [['', everything], ...options];
}

const menuPainters = FACETS.map((facet) => {
    const optionsOf = memo(facetOptions);
    const fill = memo(fillMenu);
    return (/** @type {Profile} */ profile, /** @type {SampledEvent} */ event) => {
        fill(byId(`${facet.key}-menu`), optionsOf(profile, event, facet), state[facet.key]);
    };
});

/** @param {Profile} profile */
function showRangeChip({ spanNs }) {
    const [from, to] = selectedRange();
    const [fromNs, toNs] = [Math.max(0, from), Math.min(spanNs, to)];
    const chip = byId('range-chip');
    chip.hidden = !Number.isFinite(from) && !Number.isFinite(to);
    const stepNs = Math.max(1, toNs - fromNs) / 100;
    const text = `${formatOffset(fromNs, stepNs)} to ${formatOffset(toNs, stepNs)}`;
    const clear = button('icon', () => update({ from: '', to: '' }), '×');
    clear.ariaLabel = 'Clear the range';
    chip.replaceChildren(
        text,
        element('span', 'note', formatDuration(Math.max(0, toNs - fromNs))),
        clear,
    );
}

/**
 * @param {Profile} profile
 * @param {SampledEvent} event
 * @param {boolean} canFold
 */
export function showFilters(profile, event, canFold) {
    menuPainters.forEach((paint) => paint(profile, event));
    showRangeChip(profile);
    byId('threads').hidden = profile.threadNames.length === 1 && !state.threads;
    const idleCount = canFold ? idleThreadsOf(profile, event).filter(Boolean).length : 0;
    const fold = byId('idle');
    fold.hidden = idleCount === 0;
    fold.ariaPressed = String(!state.idle);
    fold.textContent = `${formatCounted(idleCount, 'idle thread')} ${state.idle ? 'shown' : 'folded'}`;
}
