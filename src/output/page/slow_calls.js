/** @file The tab of slow calls: which method and calls are meant, and their list. */

import { customThresholds, fieldValue, typesAmong } from './custom.js';
import { byId, element } from './dom.js';
import { fillMenu } from './filters.js';
import { formatCounted, formatDuration, formatOffset, formatWeight } from './format.js';
import { KIND_JAVA } from './kinds.js';
import { memo } from './memo.js';
import { splitName } from './names.js';
import { threadValues } from './selection.js';
import { state, update } from './state.js';
import { barCell, rowComparator, validOrder } from './table.js';
/** @import { CustomField } from './custom.js' */
/** @import { KeptCall, Profile } from './profile.js' */
/** @import { Column, Listing } from './table.js' */

/** Fewer calls than this hold too few samples to say much. */
const FEWEST_SLOW_CALLS = 5;

/** @param {KeptCall} call */
export const callId = ({ start, duration }) => `${start / 1000}-${duration}`;

/**
 * @param {Profile} profile
 * @returns {[method: string, calls: KeptCall[]][]} the method with the most time comes first
 */
function callsByMethod({ keptCalls }) {
    /** @type {Map<string, KeptCall[]>} */
    const found = new Map();
    for (const call of keptCalls)
        if (!found.get(call.method)?.push(call)) found.set(call.method, [call]);
    const timeOf = (/** @type {KeptCall[]} */ calls) =>
        calls.reduce((sum, call) => sum + call.duration, 0);
    return [...found]
        .filter(([, calls]) => timeOf(calls) > 0)
        .sort(([, a], [, b]) => timeOf(b) - timeOf(a));
}

export const keptCallsOf = memo((/** @type {Profile} */ profile, /** @type {string} */ method) =>
    profile.keptCalls.filter((call) => call.method === method),
);

/**
 * @param {Profile} profile
 * @param {string} wantedMethod
 * @param {string} wantedPercentile
 */
function findSlowCalls(profile, wantedMethod, wantedPercentile) {
    const methods = callsByMethod(profile);
    const [method, kept] = methods.find(([name]) => name === wantedMethod) ?? methods[0];
    const percentiles = profile.callThresholds.get(method) ?? customThresholds(kept);
    const thresholds = [...Object.entries(percentiles).reverse(), ['kept', 0]];
    const sets = thresholds.map(([name, leastNs]) => {
        const calls = kept.filter(({ duration }) => duration >= Number(leastNs));
        const rule = leastNs
            ? `${name} and slower (${formatDuration(Number(leastNs))})`
            : 'All that were kept';
        return {
            name: String(name),
            calls,
            text: `${rule}: ${formatCounted(calls.length, 'call')}`,
        };
    });
    const chosen =
        sets.find(({ name }) => name === wantedPercentile) ??
        sets.find(({ name, calls }) => name !== 'p99.9' && calls.length >= FEWEST_SLOW_CALLS) ??
        sets.find(({ calls }) => calls.length > 0) ??
        sets[0];
    const shortName = (/** @type {string} */ name) => {
        const { holder, own } = splitName(name, KIND_JAVA);
        return holder ? `${holder}.${own}` : own;
    };
    fillMenu(
        byId('traced-menu'),
        methods.map(([name, [{ custom }]]) => [name, custom ? name : shortName(name)]),
        method,
    );
    fillMenu(
        byId('slower-menu'),
        sets.map(({ name, text }) => [name, text]),
        chosen.name,
    );
    byId('traced-menu').hidden = false;
    return { method, calls: chosen.calls };
}

/** The method and the slow calls that the menus, which it fills, stand at. */
export const slowCallsOf = memo(findSlowCalls);

/**
 * @param {Profile} profile
 * @param {KeptCall[]} calls
 * @param {string} thread a name, a pool's name, or '' for any
 * @param {string} label KEY=VALUE, or '' for any; only custom events have labels
 * @param {number} fromNs
 * @param {number} toNs
 */
export function narrowCalls({ threadNames, labels }, calls, thread, label, fromNs, toNs) {
    const hasLabel = (/** @type {KeptCall} */ { custom }) =>
        !custom ||
        labels[custom.labels].some((pair) => pair.join('=') === label) ||
        custom.type.fields.some(({ name }, i) => `${name}=${custom.values[i]}` === label);
    return calls.filter(
        (call) =>
            call.start + call.duration > fromNs &&
            call.start < toNs &&
            (!label || hasLabel(call)) &&
            (!thread || threadValues(threadNames[call.thread]).includes(thread)),
    );
}

/**
 * Where a call was made from, innermost first, as far as that was kept.
 * @param {Profile} profile
 * @param {KeptCall} call
 */
function stackText({ otherStacks: { parent, method }, frames }, call) {
    const names = [];
    for (let node = call.stack; node > 0; node = parent[node])
        names.push(frames.names[method[node]]);
    return names.join('\n');
}

/**
 * @param {CustomField} field
 * @returns {Column<KeptCall>}
 */
function fieldColumn({ name, kind }) {
    const isText = kind === 'text';
    const cell = (/** @type {KeptCall} */ call) => {
        const value = fieldValue(call, name);
        const shown = kind === 'ns' || kind === 'bytes' ? formatWeight(Number(value), kind) : value;
        const made = element('span', 'name', shown);
        made.title = value;
        return made;
    };
    return {
        key: `field:${name}`,
        title: name,
        width: `minmax(${Math.max(isText ? 88 : 64, 7 * name.length + 28)}px, 1fr)`,
        isText,
        cell,
        value: (call) => (isText ? fieldValue(call, name) : Number(fieldValue(call, name))),
    };
}

/**
 * A custom event is chosen in its own tab too, which has no place for its samples.
 * @param {KeptCall} call
 */
function chooseCall(call) {
    if (document.body.dataset.tab !== 'custom')
        update({ call: callId(call) === state.call ? '' : callId(call), zoom: '' });
    else if (call.duration > 0)
        update({ tab: 'slow', traced: call.method, slower: 'kept', call: callId(call), zoom: '' });
}

/**
 * @param {Profile} profile
 * @param {KeptCall[]} calls
 * @param {string} wantedOrder
 * @returns {Listing<KeptCall>}
 */
export function listSlowCalls(profile, calls, wantedOrder) {
    const longest = calls.reduce((most, { duration }) => Math.max(most, duration), 1);
    const threadCell = (/** @type {KeptCall} */ call) => {
        const threw =
            call.threw && !call.custom
                ? `threw ${call.threw.slice(call.threw.lastIndexOf('.') + 1)} `
                : '';
        const cell = element(
            'span',
            'name',
            element('span', 'threw', threw),
            profile.threadNames[call.thread],
        );
        cell.title = [call.threw, stackText(profile, call)].filter(Boolean).join('\n');
        return cell;
    };
    const allFields = typesAmong(calls).flatMap((type) => type.fields);
    const fields = [...new Map(allFields.map((field) => [field.name, field])).values()];
    const durationCell = (/** @type {KeptCall} */ call) => {
        const cell = barCell(formatDuration(call.duration), call.duration / longest);
        cell.classList.toggle('threw', Boolean(call.threw));
        return cell;
    };
    /** @type {Column<KeptCall>[]} */
    const columns = [
        {
            key: 'duration',
            title: 'Duration',
            width: '96px',
            value: (call) => call.duration,
            cell: durationCell,
        },
        {
            key: 'start',
            title: 'Start',
            width: '84px',
            value: (call) => call.start,
            cell: (call) => formatOffset(Math.max(0, call.start), 1e6),
        },
        ...fields.map(fieldColumn),
        {
            key: 'thread',
            title: 'Thread',
            width: `minmax(${fields.length > 0 ? 120 : 0}px, 1fr)`,
            isText: true,
            cell: threadCell,
            value: (call) => profile.threadNames[call.thread],
        },
    ];
    const order = validOrder(columns, wantedOrder, 'duration');
    return {
        columns,
        order,
        rows: calls.toSorted(rowComparator(columns, order)),
        onOrder: (chosen) => update({ order: chosen }),
        isChosen: (call) => callId(call) === state.call,
        onChoose: chooseCall,
        emptyText: 'No such call was kept.',
    };
}
