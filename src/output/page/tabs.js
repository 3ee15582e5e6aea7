/** @file The tabs: one for each recorded event, then the call tree and the slow calls. */

import { button, byId } from './dom.js';
import { state, update } from './state.js';
/** @import { Profile, SampledEvent } from './profile.js' */

/**
 * @typedef {object} Tab
 * @property {string} key
 * @property {string} label
 * @property {'samples'|'custom'|'calls'|'slow'|'diff'} kind
 * @property {SampledEvent} [event]
 */

/**
 * @param {Profile} profile
 * @returns {Tab[]}
 */
export function tabsOf({ diff, events, callNodes, keptCalls, summaries }) {
    if (diff)
        return [{ key: 'diff', label: `${summaries[0].events[0].label} difference`, kind: 'diff' }];
    /** @type {Tab[]} */
    const tabs = events.map((event) => ({
        key: event.custom ? `custom:${event.name}` : event.name,
        label: event.label,
        kind: event.custom ? 'custom' : 'samples',
        event,
    }));
    if (callNodes.length > 0) tabs.push({ key: 'calls', label: 'Call tree', kind: 'calls' });
    if (keptCalls.some(({ duration }) => duration > 0))
        tabs.push({ key: 'slow', label: 'Slow calls', kind: 'slow' });
    return tabs;
}

/**
 * The one in the address, or else the first that has something to show.
 * @param {Tab[]} tabs
 * @returns {Tab|undefined}
 */
export function currentTab(tabs) {
    return (
        tabs.find(({ key }) => key === state.tab) ??
        tabs.find(({ event }) => !event || event.weight > 0) ??
        tabs[0]
    );
}

/**
 * @param {Tab[]} tabs
 * @param {Tab|undefined} current
 */
export function showTabs(tabs, current) {
    const list = byId('tabs');
    const hadFocus = list.contains(document.activeElement);
    list.replaceChildren(
        ...tabs.map((tab) => {
            const made = button(
                '',
                () => update({ tab: tab.key, zoom: '', call: '', order: '', state: '' }),
                tab.label,
            );
            made.role = 'tab';
            made.ariaSelected = String(tab === current);
            return made;
        }),
    );
    if (hadFocus)
        /** @type {HTMLElement|null} */ (list.querySelector('[aria-selected=true]'))?.focus();
    document.body.dataset.tab = current?.kind ?? 'none';
}
