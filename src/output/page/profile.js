/** @file Turns the data that html.c wrote into a profile. Times are nanoseconds since its start. */

import { readColumns } from './columns.js';
import { readCustomEvents } from './custom.js';
import { readDiff } from './diff.js';
import { readTree } from './tree.js';
/** @import { CallNode } from './call_tree.js' */
/** @import { CustomPart } from './custom.js' */
/** @import { Unit } from './format.js' */
/** @import { Subject } from './subject.js' */
/** @import { Frames, Tree } from './tree.js' */

/**
 * @typedef {object} EventSummary
 * @property {string} name
 * @property {string} label
 * @property {boolean} custom whether it is one of the application's own
 * @property {Unit} unit
 * @property {number} period the weight between samples; 0 when unknown
 * @property {number} taken how many samples
 * @property {number} partial
 * @property {number} lost
 * @property {number} weight
 * @property {number} unsampled
 * @property {number} slice_ns what the samples' times were rounded to, or 0
 */

/**
 * @typedef {object} Summary
 * @property {string} title
 * @property {{pid: number, host: string, main: string, jvm: string, java_version: string}[]} processes
 * @property {string[]} notices
 * @property {EventSummary[]} events
 * @property {number} start_ms since the epoch; 0 when unknown
 * @property {number} span_ns from the start to the end
 * @property {number} duration_ns of that, the time that was recorded
 * @property {number} cost_ns
 * @property {number} process_cpu_ns
 * @property {boolean} narrowed whether the command's selectors left samples out
 */

/**
 * @typedef {object} Samples
 * @property {Tree} tree
 * @property {Float64Array} time
 * @property {Float64Array} weight
 * @property {Int32Array} node
 * @property {Int32Array} thread
 * @property {Int32Array} labels
 */

/**
 * @typedef {object} SampleSource
 * @property {boolean} spans whether a sample lasts as long as it weighs
 * @property {Samples} samples decoded when first asked for
 * @typedef {EventSummary & SampleSource} SampledEvent
 */

/**
 * @typedef {object} KeptCall
 * @property {number} start
 * @property {number} duration
 * @property {number} thread
 * @property {string} method
 * @property {string} threw
 * @property {number} stack a node of the profile's other stacks, or 0
 * @property {CustomPart} [custom] if it is one of the application's own events
 */

/** @typedef {ReturnType<typeof readProfile>} Profile */

const MICROSECOND_NS = 1000;
const SPANNING_EVENTS = ['wall', 'lock', 'wait'];

/**
 * @template Value
 * @param {() => Value} compute
 */
function once(compute) {
    /** @type {Value|undefined} */
    let value;
    return () => (value ??= compute());
}

/**
 * @param {ArrayLike<number>} values
 * @param {ArrayLike<number>} positions
 */
function gather(values, positions) {
    const gathered = new Int32Array(positions.length);
    for (let i = 0; i < gathered.length; i++) gathered[i] = values[positions[i]];
    return gathered;
}

/**
 * @param {Document} source
 * @param {string[]} names
 * @param {string[]} texts
 * @returns {Frames}
 */
function readFrames(source, names, texts) {
    const [method, kind, line, file] = readColumns(source, 'frames', 4);
    const files = names.map(() => '');
    const methodKind = new Uint8Array(names.length);
    method.forEach((id, frame) => {
        files[id] ||= texts[file[frame]];
        methodKind[id] = kind[frame];
    });
    return {
        names,
        files,
        methodKind,
        method: new Int32Array(method),
        kind: new Uint8Array(kind),
        line: new Int32Array(line),
    };
}

/**
 * @param {Document} source
 * @param {...string} names of tables
 * @returns {{time: number, value: number}[]} in order of time
 */
function readReadings(source, ...names) {
    const readings = names.flatMap((name) => {
        const [times, values] = readColumns(source, name, 2);
        return Array.from(times, (time, i) => ({ time: time * MICROSECOND_NS, value: values[i] }));
    });
    return readings.sort((a, b) => a.time - b.time);
}

/**
 * Where the threads that held the locks were, as an event of its own.
 * @param {SampledEvent} lock
 * @param {() => Samples} samplesOf
 * @returns {SampledEvent}
 */
function holdersOf(lock, samplesOf) {
    return Object.create(lock, {
        name: { value: `${lock.name}-holders` },
        label: { value: 'Lock holders' },
        samples: { get: once(samplesOf) },
    });
}

/**
 * @param {Document} source
 * @param {Frames} frames
 * @param {EventSummary[]} summaries
 * @param {Tree} others the stacks that are not samples' own
 * @returns {SampledEvent[]}
 */
function readEvents(source, frames, summaries, others) {
    const [threads, labels, otherStacks] = readColumns(source, 'contexts', 3);
    return summaries.flatMap((summary, index) => {
        const columnsOf = () => readColumns(source, `${index}-samples`, 4);
        const samplesOf = once(() => {
            const tree = readTree(source, String(index), frames);
            const [time, nodes, contexts, weight] = columnsOf();
            for (let i = 0; i < time.length; i++) time[i] *= MICROSECOND_NS;
            const [thread, labelSets] = [gather(threads, contexts), gather(labels, contexts)];
            return { tree, time, weight, node: new Int32Array(nodes), thread, labels: labelSets };
        });
        const spans =
            summary.unit === 'ns' && (summary.custom || SPANNING_EVENTS.includes(summary.name));
        const event = {
            ...summary,
            spans,
            get samples() {
                return samplesOf();
            },
        };
        if (summary.name !== 'lock' || !otherStacks.some(Boolean)) return [event];
        return [
            event,
            holdersOf(event, () => ({
                ...samplesOf(),
                tree: others,
                node: gather(otherStacks, columnsOf()[2]),
            })),
        ];
    });
}

/**
 * A call that was kept with its stack may come again without; the first counts.
 * @param {Document} source
 * @param {string[]} texts
 */
function readKeptCalls(source, texts) {
    const [times, durations, threads, methods, thrown, stacks] = readColumns(source, 'calls', 6);
    /** @type {Map<string, KeptCall>} */
    const calls = new Map();
    times.forEach((time, i) => {
        const key = [time, durations[i], threads[i], methods[i]].join();
        if (calls.has(key)) return;
        calls.set(key, {
            start: time * MICROSECOND_NS,
            duration: durations[i],
            thread: threads[i],
            method: texts[methods[i]],
            threw: texts[thrown[i]],
            stack: stacks[i],
        });
    });
    return [...calls.values()];
}

/** @param {Document} source */
export function readProfile(source) {
    const json = source.getElementById('profile')?.textContent;
    if (!json || !source.getElementById('end')) throw new Error('the file is cut short');
    const data = JSON.parse(json);
    /** @type {Summary[]} Two on a page of differences. */
    const summaries = data.summaries;
    /** @type {[name: string, key: string][]} */
    const threads = data.threads;
    const frames = readFrames(source, data.methods, data.texts);
    const others = readTree(source, 'other', frames);
    return {
        summaries,
        frames,
        spanNs: summaries[0].span_ns,
        refreshMs: Number(data.refresh_ms ?? 0),
        startsReversed: Boolean(data.reverse),
        threadNames: threads.map(([name]) => name),
        threadKeys: threads.map(([, key]) => key),
        labels: /** @type {[key: string, value: string][][]} */ (data.labels),
        events: data.diff ? [] : readEvents(source, frames, summaries[0].events, others),
        pauses: readReadings(source, 'gc-duration_ns'),
        heap: readReadings(source, 'gc-heap_used', 'jvm-heap_used'),
        otherStacks: others,
        keptCalls: readKeptCalls(source, data.texts).concat(
            readCustomEvents(source, data.custom_types ?? [], data.texts),
        ),
        callNodes: /** @type {CallNode[]} */ (data.call_nodes ?? []),
        callThresholds: /** @type {Map<string, Record<string, number>>} */ (
            new Map(data.call_thresholds)
        ),
        diff: /** @type {Subject|null} */ (
            data.diff
                ? readDiff(
                      source,
                      readTree(source, 'diff', frames),
                      summaries[0].events[0],
                      data.diff,
                  )
                : null
        ),
    };
}
