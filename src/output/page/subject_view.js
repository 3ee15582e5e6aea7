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
import { stacksThrough, weighPart } from './tree.js';
/** @import { Profile } from './profile.js' */
/** @import { Subject } from './subject.js' */
/** @import { Weights } from './tree.js' */

/**
 * @param {Subject} subject
 * @param {Uint8Array} matches by method
 */
function findMatches({ weights, unit, comparison }, matches) {
    const { tree, total } = weights;
    const nodes = stacksThrough(tree, matches);
    const matched = weighPart(weights, nodes);
    const present = new Uint8Array(matches.length);
    for (let node = 1; node < nodes.length; node++)
        if (nodes[node] && total[node] > 0) present[tree.method[node]] = matches[tree.method[node]];
    const methods = formatCounted(
        present.reduce((count, one) => count + one, 0),
        'method',
    );
    const share = comparison
        ? [comparison.before, comparison.after]
              .map((side) => formatShare(weighPart(side, nodes).total[0], comparison.whole))
              .join(' → ')
        : formatShare(matched.total[0], total[0]);
    const amount = comparison ? '' : ` · ${formatWeight(matched.total[0], unit)}`;
    return { nodes, matched, summary: [element('b', '', share), ` matched${amount} · ${methods}`] };
}

/**
 * @param {Weights} weights
 * @param {number} method
 */
function weighThrough(weights, method) {
    const methods = new Uint8Array(weights.tree.frames.names.length).fill(1, method, method + 1);
    return weighPart(weights, stacksThrough(weights.tree, methods));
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
        this.findMatches = memo(findMatches);
        this.weighThrough = memo(weighThrough);
        this.methodRowsOf = memo(weighMethods);
        this.methodListOf = memo(listMethods);
        this.changeListOf = memo(listChanges);
        this.showDetails = memo(showDetails);
        this.showLegend = memo(showLegend);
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
        const found = matches && this.findMatches(subject, matches);
        const chosenMethod = names.indexOf(state.method);
        const focus = this.rootOf(weights, Boolean(state.reverse) && !profile.diff).follow(
            state.zoom,
        );
        byId('unzoom').hidden = !focus.parent;
        byId('flame-empty').hidden = weights.total[0] > 0;
        this.showLegend(profile, subject, dark);
        byId('matched').replaceChildren(...(found?.summary ?? []));
        if (state.view !== 'flame') {
            const rows = subject.comparison ? [] : this.methodRowsOf(subject);
            this.showDetails(
                subject,
                rows.find(({ method }) => method === chosenMethod),
            );
            this.showTable(subject, matches);
        }
        const isElsewhere = chosenMethod > 0 && chosenMethod !== focus.method;
        const sought =
            found?.matched ?? (isElsewhere ? this.weighThrough(weights, chosenMethod) : null);
        this.flame.show({ subject, focus, matches, sought, chosenMethod, dark });
        return found?.nodes ?? null;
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
