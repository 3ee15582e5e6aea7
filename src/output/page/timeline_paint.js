/** @file Paints the timeline: a bar of weight for each stretch of time, GC pauses and heap use. */

import { freshContext, themeValue } from './dom.js';
import { formatOffset } from './format.js';
/** @import { KeptCall, Profile, SampledEvent } from './profile.js' */

const BAR_PITCH = 3;
const BARS_HEIGHT = 38;
const PAUSES_TOP = BARS_HEIGHT + 2;
const PAUSES_HEIGHT = 5;
const AXIS_MIDDLE = PAUSES_TOP + PAUSES_HEIGHT + 9;
const TIMELINE_HEIGHT = AXIS_MIDDLE + 7;
const TICK_PITCH = 110;

/**
 * @typedef {object} Bars
 * @property {number} stepNs
 * @property {Float64Array} sums
 */

/**
 * @param {SampledEvent} event
 * @param {Float64Array} weights
 * @param {number} durationNs
 * @param {number} width
 * @returns {Bars}
 */
export function sumIntoBars(
    { samples, spans, unit, period, slice_ns: sliceNs },
    weights,
    durationNs,
    width,
) {
    // Bars that were not a whole number of periods would beat against the samples.
    const periodNs = unit === 'ns' && !spans && period < durationNs / 16 ? period : 0;
    const grainNs = sliceNs || periodNs || 1;
    const stepNs = Math.ceil((durationNs * BAR_PITCH) / width / grainNs) * grainNs;
    const sums = new Float64Array(Math.ceil(durationNs / stepNs));
    const barAt = (/** @type {number} */ time) =>
        Math.max(0, Math.min(sums.length - 1, Math.floor(time / stepNs)));
    for (let i = 0; i < weights.length; i++) {
        if (weights[i] === 0) continue;
        const start = samples.time[i];
        if (!spans) {
            sums[barAt(start)] += weights[i];
            continue;
        }
        const end = start + weights[i];
        for (let bar = barAt(start); bar <= barAt(end); bar++)
            sums[bar] += Math.max(
                0,
                Math.min(end, (bar + 1) * stepNs) - Math.max(start, bar * stepNs),
            );
    }
    return { stepNs, sums };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Bars} bars
 * @param {number} peak
 * @param {number} pixelsPerNs
 */
function paintBars(context, { stepNs, sums }, peak, pixelsPerNs) {
    const edge = (/** @type {number} */ bar) => Math.round(bar * stepNs * pixelsPerNs);
    sums.forEach((sum, bar) => {
        const height = sum > 0 ? Math.max(1, (BARS_HEIGHT * sum) / peak) : 0;
        context.fillRect(edge(bar), BARS_HEIGHT - height, edge(bar + 1) - edge(bar), height);
    });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Profile} profile
 * @param {number} pixelsPerNs
 */
function paintCollector(context, { pauses, heap }, pixelsPerNs) {
    context.fillStyle = themeValue('pause');
    for (const { time, value } of pauses)
        context.fillRect(
            Math.floor(time * pixelsPerNs),
            PAUSES_TOP,
            Math.max(1, value * pixelsPerNs),
            PAUSES_HEIGHT,
        );
    const peak = heap.reduce((most, { value }) => Math.max(most, value), 1);
    context.strokeStyle = themeValue('heap');
    context.beginPath();
    for (const { time, value } of heap)
        context.lineTo(time * pixelsPerNs, BARS_HEIGHT - ((BARS_HEIGHT - 1) * value) / peak);
    context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} width
 * @param {number} pixelsPerNs
 */
function paintAxis(context, width, pixelsPerNs) {
    const leastNs = TICK_PITCH / pixelsPerNs;
    const decimal = [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(leastNs)));
    const sexagesimal = [30, 60, 120, 300, 600, 1800, 3600, 7200, 21600].map(
        (seconds) => seconds * 1e9,
    );
    const steps = leastNs > 20e9 ? [...sexagesimal, ...decimal] : decimal;
    const stepNs = steps.find((step) => step >= leastNs) ?? leastNs;
    context.font = `11px ${themeValue('font')}`;
    context.fillStyle = themeValue('line');
    context.fillRect(0, BARS_HEIGHT, width, 1);
    for (let time = 0; time * pixelsPerNs < width - TICK_PITCH / 2; time += stepNs) {
        const x = Math.round(time * pixelsPerNs);
        context.fillStyle = themeValue('line');
        context.fillRect(x, AXIS_MIDDLE - 6, 1, 12);
        context.fillStyle = themeValue('muted');
        context.fillText(formatOffset(time, stepNs), x + 4, AXIS_MIDDLE);
    }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {Profile} profile
 * @param {Bars} bars
 * @param {Bars|null} matched the part that the search matches
 * @param {KeptCall[]} calls to mark
 */
export function paintTimeline(canvas, width, profile, bars, matched, calls) {
    const context = freshContext(canvas, width, TIMELINE_HEIGHT);
    const pixelsPerNs = width / profile.spanNs;
    const peak = Math.max(...bars.sums);
    context.fillStyle = themeValue('activity');
    paintBars(context, bars, peak, pixelsPerNs);
    context.fillStyle = themeValue('match-strong');
    if (matched) paintBars(context, matched, peak, pixelsPerNs);
    context.fillStyle = themeValue('more');
    for (const { start, duration } of calls)
        context.fillRect(
            start * pixelsPerNs,
            0,
            Math.max(2, duration * pixelsPerNs),
            PAUSES_HEIGHT,
        );
    paintCollector(context, profile, pixelsPerNs);
    paintAxis(context, width, pixelsPerNs);
}
