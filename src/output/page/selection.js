/** @file Chooses samples. A choice is a weight for each sample: 0 for one that is left out. */

/** @import { Profile, SampledEvent } from './profile.js' */

/**
 * @typedef {object} Facet something that samples can be filtered by
 * @property {'thread'|'label'|'state'} key in the state
 * @property {'thread'|'labels'} column of the samples
 * @property {string} everything
 * @property {(profile: Profile) => string[][]} valuesById
 */

/** @type {Facet[]} */
export const FACETS = [
    {
        key: 'thread',
        column: 'thread',
        everything: 'All threads',
        valuesById: ({ threadNames }) => threadNames.map(threadValues),
    },
    {
        key: 'label',
        column: 'labels',
        everything: 'All labels',
        valuesById: ({ labels }) =>
            labels.map((pairs) =>
                pairs.filter(([key]) => key !== 'state').map((pair) => pair.join('=')),
            ),
    },
    { key: 'state', column: 'labels', everything: 'All states', valuesById: statesByLabels },
];

/** States in which a thread has nothing to do, as against running or being held up. */
const IDLE_STATE = /wait|sleep|park|idle/i;
/** A thread counts as idle when it spends at least this share of its time in them, at one stack. */
const IDLE_SHARE = 0.95;
/** A Java id without a kernel's: a virtual thread, which is one task and so never idle. */
const VIRTUAL_KEY = /^0\/[1-9]/;

/** @param {Profile} profile */
function statesByLabels({ labels }) {
    return labels.map((pairs) =>
        pairs.filter(([key]) => key === 'state').map(([, value]) => value),
    );
}

/**
 * A thread's name, and that of its pool: "worker-7" belongs to "worker-*".
 * @param {string} name
 */
export function threadValues(name) {
    const pool = name.replace(/\d+$/, '*');
    return pool === name ? [name] : [name, pool];
}

/**
 * @param {Int32Array} ids by sample
 * @param {Float64Array} weights
 * @param {ArrayLike<boolean|number>} kept by id
 */
export function keepWhere(ids, weights, kept) {
    const chosen = new Float64Array(weights.length);
    for (let i = 0; i < chosen.length; i++) if (kept[ids[i]]) chosen[i] = weights[i];
    return chosen;
}

/**
 * @param {Int32Array} ids by sample
 * @param {Float64Array} weights
 * @param {number} idCount
 */
export function sumById(ids, weights, idCount) {
    const sums = new Float64Array(idCount);
    for (let i = 0; i < ids.length; i++) sums[ids[i]] += weights[i];
    return sums;
}

/**
 * The threads that only waited for work; one that waits in many places is getting work done.
 * None is idle if all would be.
 * @param {Profile} profile
 * @param {SampledEvent} event
 * @returns {boolean[]} by thread
 */
export function findIdleThreads(profile, { samples }) {
    const threads = profile.threadNames;
    const isWaiting = statesByLabels(profile).map(([name]) => IDLE_STATE.test(name ?? ''));
    const waits = keepWhere(samples.labels, samples.weight, isWaiting);
    const waited = new Float64Array(threads.length);
    /** @type {Map<number, number>} */
    const byPlace = new Map();
    waits.forEach((weight, i) => {
        const thread = samples.thread[i];
        const place = samples.node[i] * threads.length + thread;
        const sum = (byPlace.get(place) ?? 0) + weight;
        byPlace.set(place, sum);
        waited[thread] = Math.max(waited[thread], sum);
    });
    const lived = sumById(samples.thread, samples.weight, threads.length);
    const idle = profile.threadKeys.map(
        (key, id) =>
            waited[id] > 0 && waited[id] >= IDLE_SHARE * lived[id] && !VIRTUAL_KEY.test(key),
    );
    return idle.some((isIdle, id) => !isIdle && lived[id] > 0) ? idle : idle.fill(false);
}

/**
 * @param {Profile} profile
 * @param {SampledEvent} event
 * @param {boolean[]|null} foldedThreads
 * @param {...string} wanted a value for each facet; '' for any
 */
export function chooseByFacets(profile, { samples }, foldedThreads, ...wanted) {
    let weights = samples.weight;
    if (foldedThreads?.includes(true))
        weights = keepWhere(
            samples.thread,
            weights,
            foldedThreads.map((isFolded) => !isFolded),
        );
    FACETS.forEach(({ column, valuesById }, i) => {
        if (!wanted[i]) return;
        const kept = valuesById(profile).map((values) => values.includes(wanted[i]));
        weights = keepWhere(samples[column], weights, kept);
    });
    return weights;
}

/**
 * The share of a sample that lies in a range: all or nothing, unless it spans its weight in time.
 * @param {SampledEvent} event
 * @param {number} sample
 * @param {number} fromNs
 * @param {number} toNs
 */
export function shareInRange({ samples, spans }, sample, fromNs, toNs) {
    const start = samples.time[sample];
    const length = spans ? samples.weight[sample] : 0;
    if (length === 0) return Number(start >= fromNs && start < toNs);
    return Math.max(0, Math.min(toNs, start + length) - Math.max(fromNs, start)) / length;
}

/**
 * @param {SampledEvent} event
 * @param {Float64Array} weights
 * @param {number} fromNs
 * @param {number} toNs
 */
export function chooseByTime(event, weights, fromNs, toNs) {
    if (fromNs === -Infinity && toNs === Infinity) return weights;
    const chosen = new Float64Array(weights.length);
    for (let i = 0; i < chosen.length; i++)
        chosen[i] = weights[i] * shareInRange(event, i, fromNs, toNs);
    return chosen;
}
