/** @file What a tab gives the flame graph and the tables to show. */

import { formatWeight } from './format.js';
import { memo } from './memo.js';
import { FACETS, chooseByFacets, chooseByTime, findIdleThreads } from './selection.js';
import { state } from './state.js';
import { rootAtThreads } from './thread_roots.js';
import { weigh } from './tree.js';
/** @import { Box } from './boxes.js' */
/** @import { Unit } from './format.js' */
/** @import { Profile, SampledEvent } from './profile.js' */
/** @import { Tree, Weights } from './tree.js' */

/**
 * @typedef {object} Change
 * @property {number} before
 * @property {number} after
 * @property {number} strength from -1 (much less after) to 1 (much more); 0 is within sampling noise
 */

/** @typedef {{method: number, self: Change, total: Change}} MethodChange */

/**
 * @typedef {object} Comparison two sides, scaled so that they can be set against each other
 * @property {[string, string]} captions
 * @property {[string, string]} legend for less and for more
 * @property {string} note
 * @property {Weights} before
 * @property {Weights} after
 * @property {number} whole the weight that is shown as 100%
 * @property {(box: Box) => number} strengthOf
 * @property {MethodChange[]} changes
 */

/**
 * @typedef {object} Subject
 * @property {Weights} weights which set the widths
 * @property {Unit} unit
 * @property {string} caption of the root
 * @property {Comparison} [comparison]
 */

/**
 * @typedef {object} Choice the samples of an event that pass the filters
 * @property {SampledEvent} event
 * @property {Tree} tree
 * @property {Int32Array} nodes by sample
 * @property {Float64Array} atAnyTime weights by sample
 * @property {Float64Array} inRange
 */

/** The range of time that is selected, in nanoseconds since the recording's start. */
export function selectedRange() {
    const bound = (/** @type {string} */ seconds, /** @type {number} */ absent) =>
        seconds && Number.isFinite(Number(seconds)) ? Math.round(Number(seconds) * 1e9) : absent;
    return [bound(state.from, -Infinity), bound(state.to, Infinity)];
}

export const idleThreadsOf = memo(findIdleThreads);
const facetWeightsOf = memo(chooseByFacets);
const rangeWeightsOf = memo(chooseByTime);
const threadRootsOf = memo(rootAtThreads);
const choiceOf = memo(
    /** @type {(...parts: [SampledEvent, Tree, Int32Array, Float64Array, Float64Array]) => Choice} */
    (event, tree, nodes, atAnyTime, inRange) => ({ event, tree, nodes, atAnyTime, inRange }),
);

/**
 * @param {Profile} profile
 * @param {SampledEvent} event
 * @param {boolean} foldsIdle
 */
export function chooseSamples(profile, event, foldsIdle) {
    const folded = foldsIdle ? idleThreadsOf(profile, event) : null;
    const wanted = FACETS.map(({ key }) => state[key]);
    const atAnyTime = facetWeightsOf(profile, event, folded, ...wanted);
    const [fromNs, toNs] = selectedRange();
    const { tree, nodes } = state.threads
        ? threadRootsOf(event.samples, profile.threadNames)
        : { tree: event.samples.tree, nodes: event.samples.node };
    return choiceOf(event, tree, nodes, atAnyTime, rangeWeightsOf(event, atAnyTime, fromNs, toNs));
}

/**
 * @param {Choice} choice
 * @param {Float64Array} sampleWeights
 * @param {string} name
 * @returns {Subject}
 */
export function subjectOfSamples({ event, tree, nodes }, sampleWeights, name) {
    const weights = weigh(tree, nodes, sampleWeights);
    const caption = `${name} · ${formatWeight(weights.total[0], event.unit)}`;
    return { weights, unit: event.unit, caption };
}
