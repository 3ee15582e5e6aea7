/** @file Shows a subject in the flame graph, the table of methods, the details and the legend. */

import { Box } from './boxes.js';
import { showDetails } from './details.js';
import { byId, element } from './dom.js';
import { FlameGraph } from './flame.js';
import { formatCounted, formatShare, formatWeight } from './format.js';
import { showLegend } from './legend.js';
import { memo } from './memo.js';
import { listChanges, listMethods, weighMethods } from './methods.js';
import { matchNames } from './names.js';
import { state } from './state.js';
import { Table } from './table.js';
import { stacksThrough } from './tree.js';
/** @import { Profile } from './profile.js' */
/** @import { Subject } from './subject.js' */
/** @import { Weights } from './tree.js' */

/**
 * @param {Weights} weights
 * @param {Uint8Array} nodes which to count
 */
function weightOfNodes({ self }, nodes) {
    let sum = 0;
    for (let node = 0; node < nodes.length; node++) if (nodes[node]) sum += self[node];
    return sum;
}

/**
 * @param {Subject} subject
 * @param {Uint8Array|null} matches by method
 * @param {Uint8Array|null} matchedNodes
 */
function showMatchedShare({ weights, unit, comparison }, matches, matchedNodes) {
    const output = byId('matched');
    if (!matches || !matchedNodes) {
        output.replaceChildren();
        return;
    }
    const present = new Set();
    for (let node = 1; node < matchedNodes.length; node++)
        if (matches[weights.tree.method[node]] && weights.total[node] > 0)
            present.add(weights.tree.method[node]);
    const weight = weightOfNodes(weights, matchedNodes);
    const share = comparison
        ? [comparison.before, comparison.after]
              .map((side) => formatShare(weightOfNodes(side, matchedNodes), comparison.whole))
              .join(' → ')
        : formatShare(weight, weights.total[0]);
    const amount = comparison ? '' : ` · ${formatWeight(weight, unit)}`;
    output.replaceChildren(
        element('b', '', share),
        ` matched${amount} · ${formatCounted(present.size, 'method')}`,
    );
}

export class SubjectView {
    constructor() {
        this.flame = new FlameGraph();
        /** @type {Table<any>} */
        this.table = new Table(byId('methods'));
        this.rootOf = memo(
            (/** @type {Weights} */ weights, /** @type {boolean} */ reversed) =>
                new Box(weights, reversed, null, 0),
        );
        this.matchesOf = memo(matchNames);
        this.matchedNodesOf = memo(stacksThrough);
        this.methodRowsOf = memo(weighMethods);
        this.methodListOf = memo(listMethods);
        this.changeListOf = memo(listChanges);
        this.showDetails = memo(showDetails);
        this.showLegend = memo(showLegend);
        this.showMatchedShare = memo(showMatchedShare);
    }

    /**
     * @param {Profile} profile
     * @param {Subject} subject
     * @param {boolean} dark
     * @returns {Uint8Array|null} by node, whether its stack matches the search
     */
    show(profile, subject, dark) {
        const { weights } = subject;
        const { names } = weights.tree.frames;
        const matches = state.search ? this.matchesOf(names, state.search) : null;
        const matchedNodes = matches && this.matchedNodesOf(weights.tree, matches);
        const chosenMethod = names.indexOf(state.method);
        const focus = this.rootOf(weights, Boolean(state.reverse) && !profile.diff).follow(
            state.zoom,
        );
        byId('unzoom').hidden = !focus.parent;
        byId('flame-empty').hidden = weights.total[0] > 0;
        this.showLegend(profile, subject, dark);
        this.showMatchedShare(subject, matches, matchedNodes);
        if (state.view !== 'flame') {
            this.showDetails(subject, chosenMethod);
            this.showTable(subject, matches);
        }
        this.flame.show({ subject, focus, matches, chosenMethod, dark });
        return matchedNodes;
    }

    /**
     * @param {Subject} subject
     * @param {Uint8Array|null} matches
     */
    showTable(subject, matches) {
        const isWide = state.view === 'table';
        this.table.show(
            subject.comparison
                ? this.changeListOf(subject.comparison, matches, state.sort, isWide)
                : this.methodListOf(
                      subject,
                      this.methodRowsOf(subject),
                      matches,
                      state.sort,
                      isWide,
                  ),
        );
    }
}
