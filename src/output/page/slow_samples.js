/** @file The samples taken during slow calls, set against those of the method's other calls. */

import { formatCounted, formatDuration } from './format.js';
import { changeStrength } from './kinds.js';
import { keepWhere, shareInRange } from './selection.js';
import { subjectOfSamples } from './subject.js';
import { stacksThrough, sumByMethod, weigh } from './tree.js';
/** @import { KeptCall, Profile, SampledEvent } from './profile.js' */
/** @import { Change, Choice, Comparison, Subject } from './subject.js' */
/** @import { Weights } from './tree.js' */

/** Standard deviations. A box needs about nine samples to pass them. */
const NOISE_DEVIATIONS = 3;

/**
 * @param {Profile} profile
 * @param {KeptCall[]} calls
 * @returns {(number[][]|undefined)[]} by thread, the times it spent in the calls, in order
 */
function rangesByThread({ threadKeys }, calls) {
    /** @type {Map<string, number[][]>} */
    const byKey = new Map();
    for (const { thread, start, duration } of calls.toSorted((a, b) => a.start - b.start)) {
        const ranges = byKey.get(threadKeys[thread]) ?? [];
        const last = ranges.at(-1);
        if (last && start <= last[1]) last[1] = Math.max(last[1], start + duration);
        else ranges.push([start, start + duration]);
        byKey.set(threadKeys[thread], ranges);
    }
    return threadKeys.map((key) => byKey.get(key));
}

/**
 * @param {number[][]} ranges
 * @param {number} time
 */
function firstEndingAfter(ranges, time) {
    let [low, high] = [0, ranges.length];
    while (low < high) {
        const middle = (low + high) >> 1;
        if (ranges[middle][1] > time) high = middle;
        else low = middle + 1;
    }
    return low;
}

/**
 * The parts of the samples that were taken during the calls, on their threads.
 * @param {Profile} profile
 * @param {SampledEvent} event
 * @param {Float64Array} weights
 * @param {KeptCall[]} calls
 */
function weightsDuring(profile, event, weights, calls) {
    const during = new Float64Array(weights.length);
    const byThread = rangesByThread(profile, calls);
    const { thread, time } = event.samples;
    for (let i = 0; i < weights.length; i++) {
        const ranges = byThread[thread[i]];
        if (!ranges || weights[i] === 0) continue;
        let share = 0;
        for (let at = firstEndingAfter(ranges, time[i]); at < ranges.length; at++) {
            const part = shareInRange(event, i, ranges[at][0], ranges[at][1]);
            if (part === 0) break;
            share += part;
        }
        during[i] = weights[i] * Math.min(1, share);
    }
    return during;
}

/**
 * @param {Choice} choice
 * @param {string} method
 */
function weightsThrough({ tree, nodes, inRange }, method) {
    const isMethod = (/** @type {string} */ name) => Number(name.replace(/:\d+$/, '') === method);
    const through = stacksThrough(tree, Uint8Array.from(tree.frames.names, isMethod));
    return keepWhere(nodes, inRange, through);
}

/**
 * Splits the samples of a method into those during the calls and the rest. A custom event is in no
 * stack, so its samples are those taken during any that was kept.
 * @param {Profile} profile
 * @param {Choice} choice
 * @param {string} method
 * @param {KeptCall[]} calls
 */
function splitSamples(profile, choice, method, calls) {
    const events = profile.keptCalls.filter((call) => call.custom && call.method === method);
    const weights = events.length > 0 ? choice.inRange : weightsThrough(choice, method);
    const during = weightsDuring(profile, choice.event, weights, calls);
    const all = events.length > 0 ? weightsDuring(profile, choice.event, weights, events) : weights;
    return { during, others: all.map((weight, i) => Math.max(0, weight - during[i])) };
}

/**
 * How many samples of equal weight would be as noisy as these.
 * @param {Float64Array} weights
 */
function effectiveCount(weights) {
    let [sum, squares] = [0, 0];
    for (const weight of weights) {
        sum += weight;
        squares += weight * weight;
    }
    return sum > 0 ? (sum * sum) / squares : 0;
}

/**
 * @param {Weights} normal
 * @param {Weights} slow with the same total
 * @param {number[]} counts of samples behind each
 * @returns {Comparison}
 */
function compareShares(normal, slow, [normalCount, slowCount]) {
    const whole = slow.total[0];
    /** @type {(before: number, after: number) => Change} */
    const judge = (before, after) => {
        const pooled =
            (before * normalCount + after * slowCount) / (normalCount + slowCount) / whole;
        /** @type {(share: number, count: number) => number} */
        const variance = (share, count) => Math.max(0, share * (1 - share)) / count;
        // The pooled estimate alone would take one stray sample on the smaller side for a change.
        const deviation = Math.sqrt(
            Math.max(
                variance(pooled, normalCount) + variance(pooled, slowCount),
                variance(before / whole, normalCount) + variance(after / whole, slowCount),
            ),
        );
        const isReal = Math.abs(after - before) / whole > NOISE_DEVIATIONS * deviation + 1e-6;
        return { before, after, strength: isReal ? changeStrength(after - before, whole) : 0 };
    };
    const { frames } = slow.tree;
    const [before, after] = [normal, slow].map(sumByMethod);
    return {
        captions: ['Normal', 'Slow'],
        legend: ['Smaller share in slow calls', 'Larger share in slow calls'],
        note: 'Widths are those of the slow calls.',
        before: normal,
        after: slow,
        whole,
        strengthOf: (box) => judge(box.weightIn(normal), box.weight).strength,
        changes: frames.names.flatMap((_, id) =>
            before.total[id] + after.total[id] > 0
                ? [
                      {
                          method: id,
                          self: judge(before.self[id], after.self[id]),
                          total: judge(before.total[id], after.total[id]),
                      },
                  ]
                : [],
        ),
    };
}

/**
 * Without samples of normal calls there is nothing to compare, and the slow ones stand alone.
 * @param {Profile} profile
 * @param {Choice} choice
 * @param {string} method
 * @param {KeptCall[]} calls its slow ones
 * @returns {Subject}
 */
export function compareSlowCalls(profile, choice, method, calls) {
    const { during, others } = splitSamples(profile, choice, method, calls);
    const inAll = formatDuration(calls.reduce((sum, { duration }) => sum + duration, 0));
    const name = `${choice.event.label} during ${formatCounted(calls.length, 'slow call')} (${inAll} in all)`;
    const subject = subjectOfSamples(choice, during, name);
    const counts = [others, during].map(effectiveCount);
    if (counts.includes(0)) return subject;
    const scale = subject.weights.total[0] / others.reduce((sum, weight) => sum + weight, 0);
    const normal = weigh(
        choice.tree,
        choice.nodes,
        others.map((weight) => weight * scale),
    );
    return {
        ...subject,
        weights: { ...subject.weights, against: normal },
        comparison: compareShares(normal, subject.weights, counts),
    };
}

/**
 * @param {Profile} profile
 * @param {Choice} choice
 * @param {KeptCall} call
 */
export function samplesOfCall(profile, choice, call) {
    const { during } = splitSamples(profile, choice, call.method, [call]);
    return subjectOfSamples(
        choice,
        during,
        `${choice.event.label} during one call of ${formatDuration(call.duration)}`,
    );
}
