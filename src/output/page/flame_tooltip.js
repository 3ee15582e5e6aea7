/** @file What the flame graph says about the box under the pointer or the keyboard's cursor. */

import { element, figureGrid } from './dom.js';
import { formatChange, formatShare, formatWeight } from './format.js';
import { KINDS, KIND_MARKER } from './kinds.js';
/** @import { Box } from './boxes.js' */
/** @import { Cell } from './flame_layout.js' */
/** @import { Scene } from './flame_paint.js' */
/** @import { Comparison } from './subject.js' */

/**
 * @param {Box} box
 * @param {Scene} scene
 */
function weightRows(box, { subject, focus }) {
    const whole = subject.weights.total[0];
    const row = (/** @type {string} */ caption, /** @type {number} */ weight) => [
        caption,
        formatWeight(weight, subject.unit),
        formatShare(weight, whole),
    ];
    const rows = [row('Total', box.weight)];
    if (!box.reversed && box.parent)
        rows.push(
            row(
                'Self',
                box.nodes.reduce((sum, node) => sum + box.weights.self[node], 0),
            ),
        );
    if (focus.parent && box.depth > focus.depth)
        rows.push(['Of the zoomed box', '', formatShare(box.weight, focus.weight)]);
    return rows;
}

/** @param {Box} box */
function kindsText(box) {
    if (box.kind >= KIND_MARKER) return '';
    const present = box
        .weightByKind()
        .map((weight, kind) => ({ weight, name: KINDS[kind].name }))
        .filter(({ weight }) => weight > 0)
        .sort((a, b) => b.weight - a.weight);
    if (present.length === 1) return present[0].name;
    return present
        .map(({ weight, name }) => `${name} ${formatShare(weight, box.weight)}`)
        .join(' · ');
}

/**
 * @param {Box} box
 * @param {Comparison} comparison
 */
function comparisonRows(box, { captions, before, after, whole }) {
    const [earlier, later] = [box.weightIn(before), box.weightIn(after)];
    return [
        [captions[0], formatShare(earlier, whole)],
        [captions[1], formatShare(later, whole)],
        ['Change', formatChange(later - earlier, whole)],
    ];
}

/**
 * @param {Cell} cell
 * @param {Scene} scene
 * @returns {Node[]}
 */
export function describeCell({ box, isRest }, scene) {
    if (isRest) return [element('div', 'note', 'Frames too narrow to draw. Click to zoom in.')];
    const { comparison, caption } = scene.subject;
    const rows = comparison ? comparisonRows(box, comparison) : weightRows(box, scene);
    const verdict = comparison?.strengthOf(box) ? 'Beyond sampling noise' : 'Within sampling noise';
    return [
        element('div', 'heading', box.parent ? box.name : caption),
        figureGrid(rows),
        element('div', 'note', comparison ? verdict : kindsText(box)),
    ];
}
