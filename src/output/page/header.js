/** @file The header: what was recorded, and how far to trust it. */

import { byId, element } from './dom.js';
import { formatCount, formatDuration, formatShare, formatWeight } from './format.js';
/** @import { EventSummary, Profile, Summary } from './profile.js' */

/**
 * @typedef {object} TrustFigure
 * @property {string} word
 * @property {string} meaning
 * @property {number} worrying the share from which it is marked
 * @property {(event: EventSummary, summary: Summary) => number[]} of a part and its whole
 */

/** @type {TrustFigure[]} */
const TRUST_FIGURES = [
    {
        word: 'lost',
        worrying: 0.001,
        of: ({ lost, taken }) => [lost, lost + taken],
        meaning: 'Samples that the profiler had to drop',
    },
    {
        word: 'partial',
        worrying: 0.02,
        of: ({ partial, taken }) => [partial, taken],
        meaning:
            'Samples whose stacks miss their root; they stand under [truncated] and [unwalkable]',
    },
    {
        word: 'unsampled',
        worrying: 0.05,
        of: ({ name, unsampled, weight }) => [unsampled, name === 'cpu' ? weight : 0],
        meaning: 'CPU time that no sample covers; it stands under [unsampled]',
    },
    {
        word: 'cost',
        worrying: 0.05,
        of: (_, summary) => [summary.cost_ns, summary.process_cpu_ns],
        meaning: "The profiler's own share of the process's CPU time",
    },
];

/** @param {string[]} texts one for each side; sides that agree are said once */
function sides(texts) {
    return [...new Set(texts)].join(' → ');
}

/** @param {Summary} summary */
function titleOf({ processes, title }) {
    return processes.length === 1 && processes[0].main ? processes[0].main : title;
}

/** @param {Summary} summary */
function factsOf({ processes, duration_ns: durationNs, start_ms: startMs, narrowed }) {
    const [only] = processes.length === 1 ? processes : [];
    const versions = new Set(
        processes.map((process) => process.java_version.replace(/[-+].*/, '')).filter(Boolean),
    );
    const start = new Date(startMs).toLocaleString(undefined, {
        dateStyle: 'medium',
        timeStyle: 'medium',
    });
    return [
        narrowed ? 'Selected samples only' : '',
        durationNs > 0 ? formatDuration(durationNs) : '',
        versions.size > 0 ? `JDK ${[...versions].join(', ')}` : '',
        [only?.pid ? `pid ${only.pid}` : '', only?.host].filter(Boolean).join(' on '),
        startMs > 0 ? start : '',
    ];
}

/**
 * @param {string} value
 * @param {string} word
 * @param {string} meaning
 * @param {boolean} isWorrying
 */
function trustItem(value, word, meaning, isWorrying) {
    const item = element('li', isWorrying ? 'warning' : '', element('b', '', value), ` ${word}`);
    item.title = meaning;
    return item;
}

/**
 * @param {Summary[]} summaries
 * @param {EventSummary[]} events one for each summary
 */
function trustItems(summaries, events) {
    const { period, unit, slice_ns: sliceNs } = events[0];
    const how = [
        period > 0 && unit !== 'count' ? `One for each ${formatWeight(period, unit)}.` : '',
        sliceNs > 0 ? `Their times are rounded to ${formatDuration(sliceNs)} on this page.` : '',
    ];
    const taken = sides(events.map((event) => formatCount(event.taken)));
    const noun = `${events[0].custom ? 'event' : 'sample'}${taken === '1' ? '' : 's'}`;
    return [
        trustItem(taken, noun, how.join(' ').trim(), false),
        ...TRUST_FIGURES.flatMap(({ word, meaning, worrying, of }) => {
            const figures = events.map((event, i) => of(event, summaries[i]));
            if (figures.every(([, whole]) => whole === 0)) return [];
            const value = sides(figures.map(([part, whole]) => formatShare(part, whole)));
            return [
                trustItem(
                    value,
                    word,
                    meaning,
                    figures.some(([part, whole]) => part > worrying * whole),
                ),
            ];
        }),
    ];
}

/**
 * @param {Profile} profile
 * @param {EventSummary|undefined} event the one on show
 */
export function showHeader({ summaries }, event) {
    const title = sides(summaries.map(titleOf));
    document.title = `${title} · Sampler`;
    byId('title').textContent = byId('title').title = title;
    const facts = summaries.map(factsOf);
    const about = facts[0].map((_, i) => sides(facts.map((side) => side[i]).filter(Boolean)));
    byId('about').textContent = about.filter(Boolean).join(' · ');
    const processes = summaries.flatMap((summary) => summary.processes);
    byId('about').title = processes
        .map(
            ({ main, pid, host, jvm, java_version: version }) =>
                `${main}, pid ${pid} on ${host}, ${jvm} ${version}`,
        )
        .join('\n');
    const events =
        summaries.length > 1 ? summaries.map((summary) => summary.events[0]) : event ? [event] : [];
    byId('trust').replaceChildren(...(events.length > 0 ? trustItems(summaries, events) : []));
    const notices = new Set(summaries.flatMap((summary) => summary.notices));
    byId('notices').replaceChildren(...[...notices].map((notice) => element('li', '', notice)));
}
