/** @file The subject of a page of differences, from what html_diff.c wrote. */

import { readColumns } from './columns.js';
import { formatChange } from './format.js';
import { changeStrength } from './kinds.js';
/** @import { EventSummary } from './profile.js' */
/** @import { Change, Subject } from './subject.js' */
/** @import { Tree, Weights } from './tree.js' */

/**
 * @param {Tree} tree
 * @param {Float64Array} total by node
 * @returns {Weights}
 */
function weightsOfTotals(tree, total) {
    const self = total.slice();
    for (let node = 1; node < total.length; node++) self[tree.parent[node]] -= total[node];
    return { tree, self, total };
}

/**
 * @param {Document} source
 * @param {Tree} tree
 * @param {number} whole
 */
function readMethodChanges(source, tree, whole) {
    const [frames, ...columns] = readColumns(source, 'diff-changes', 7);
    /** @type {(columns: Float64Array[], row: number) => Change} */
    const changeAt = ([before, after, isReal], row) => ({
        before: before[row],
        after: after[row],
        strength: isReal[row] ? changeStrength(after[row] - before[row], whole) : 0,
    });
    return Array.from(frames, (frame, row) => ({
        method: tree.frames.method[frame],
        self: changeAt(columns, row),
        total: changeAt(columns.slice(3), row),
    }));
}

/**
 * Widths are those of both sides together, so that code which is gone shows as well as new code.
 * @param {Document} source
 * @param {Tree} tree
 * @param {EventSummary} event
 * @param {{whole: number, by_share: boolean, by_duration: boolean}} scaling
 * @returns {Subject}
 */
export function readDiff(source, tree, event, scaling) {
    const { whole } = scaling;
    const [place, ...columns] = readColumns(source, 'diff-totals', 4);
    const [before, after, isReal] = columns.map((column) => {
        const byNode = new Float64Array(tree.parent.length).fill(NaN);
        column.forEach((value, i) => (byNode[place[i]] = value));
        for (let node = 1; node < byNode.length; node++)
            if (Number.isNaN(byNode[node])) byNode[node] = byNode[tree.parent[node]];
        return byNode;
    });
    const realChange = (/** @type {number} */ node) => isReal[node] * (after[node] - before[node]);
    const overall = scaling.by_share
        ? 'both sides scaled to the same total'
        : `${formatChange(after[0] - before[0], whole)}${scaling.by_duration ? ' for the same duration' : ''}`;
    return {
        weights: weightsOfTotals(
            tree,
            before.map((weight, node) => weight + after[node]),
        ),
        unit: event.unit,
        caption: `${event.label} · ${overall}`,
        comparison: {
            captions: ['Before', 'After'],
            legend: ['Less after', 'More after'],
            note: 'Widths count both sides. Percentages are of the total before.',
            before: weightsOfTotals(tree, before),
            after: weightsOfTotals(tree, after),
            whole,
            strengthOf: ({ nodes }) =>
                changeStrength(
                    nodes.reduce((sum, node) => sum + realChange(node), 0),
                    whole,
                ),
            changes: readMethodChanges(source, tree, whole),
        },
    };
}
