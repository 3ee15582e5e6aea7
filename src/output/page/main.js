/** @file Starts the page, and shows the tab that the state asks for. */

import { listCallTree } from './call_tree.js';
import { connectControls, isDark, showControls } from './controls.js';
import { byId, element } from './dom.js';
import { fillMenu, showFilters } from './filters.js';
import { showHeader } from './header.js';
import { followLive } from './live.js';
import { memo } from './memo.js';
import { readProfile } from './profile.js';
import { callId, keptCallsOf, listSlowCalls, narrowCalls, slowCallsOf } from './slow_calls.js';
import { compareSlowCalls, samplesOfCall } from './slow_samples.js';
import { state, update, watchState } from './state.js';
import { chooseSamples, selectedRange, subjectOfSamples } from './subject.js';
import { SubjectView } from './subject_view.js';
import { Table } from './table.js';
import { currentTab, showTabs, tabsOf } from './tabs.js';
import { Timeline } from './timeline.js';
/** @import { KeptCall, Profile, SampledEvent } from './profile.js' */

class Page {
    /** @param {Profile} profile */
    constructor(profile) {
        this.profile = profile;
        this.view = new SubjectView();
        this.timeline = new Timeline();
        /** @type {Table<any>} */
        this.callTree = new Table(byId('call-tree'));
        /** @type {Table<any>} */
        this.slowCalls = new Table(byId('slow-calls'));
        this.tabsOf = memo(tabsOf);
        this.showTabs = memo(showTabs);
        this.showHeader = memo(showHeader);
        this.subjectOfSamples = memo(subjectOfSamples);
        this.narrowCalls = memo(narrowCalls);
        this.listSlowCalls = memo(listSlowCalls);
        this.compareSlowCalls = memo(compareSlowCalls);
        this.samplesOfCall = memo(samplesOfCall);
    }

    show() {
        const { profile } = this;
        const tabs = this.tabsOf(profile);
        const tab = currentTab(tabs);
        const event = tab?.kind === 'slow' ? this.eventOfSlowCalls() : tab?.event;
        showControls();
        this.showTabs(tabs, tab);
        this.showHeader(profile, event ?? profile.events[0]);
        byId('timeline').hidden = !event || profile.spanNs === 0;
        if (profile.diff) this.view.show(profile, profile.diff, isDark());
        else if (tab?.kind === 'calls')
            this.callTree.show(listCallTree(profile.callNodes, state.search, state.order));
        else if (tab?.kind === 'slow') this.showSlowCalls(event);
        else if (event) this.showSamples(event);
        if (tab?.kind === 'custom' && event) this.listCalls(keptCallsOf(profile, event.name));
    }

    /**
     * Lists those that pass the filters, and returns them.
     * @param {KeptCall[]} all
     */
    listCalls(all) {
        const { profile } = this;
        const [fromNs, toNs] = selectedRange();
        const calls = this.narrowCalls(profile, all, state.thread, state.label, fromNs, toNs);
        this.slowCalls.show(this.listSlowCalls(profile, calls, state.order));
        return calls;
    }

    /** @param {SampledEvent} event */
    showSamples(event) {
        const canFold = event.name === 'wall' && !state.thread && !state.state;
        const choice = chooseSamples(this.profile, event, canFold && !state.idle);
        const subject = this.subjectOfSamples(choice, choice.inRange, event.label);
        showFilters(this.profile, event, canFold);
        this.timeline.show(
            this.profile,
            choice,
            this.view.show(this.profile, subject, isDark()),
            [],
        );
    }

    /** Elapsed time explains a slow call best, if it was recorded. */
    eventOfSlowCalls() {
        const events = this.profile.events.filter(
            ({ name, weight, custom }) => weight > 0 && name !== 'live' && !custom,
        );
        const named = (/** @type {string} */ wanted) => events.find(({ name }) => name === wanted);
        const event = named(state.event) ?? named('wall') ?? events.at(0);
        fillMenu(
            byId('event-menu'),
            events.map(({ name, label }) => [name, label]),
            event?.name ?? '',
        );
        return event;
    }

    /** @param {SampledEvent|undefined} event */
    showSlowCalls(event) {
        const { profile } = this;
        const slow = slowCallsOf(profile, state.traced, state.slower);
        const calls = this.listCalls(slow.calls);
        if (!event) {
            document.body.dataset.tab = 'slow-unsampled';
            return;
        }
        const choice = chooseSamples(profile, event, false);
        const call = state.call ? calls.find((each) => callId(each) === state.call) : undefined;
        const subject = call
            ? this.samplesOfCall(profile, choice, call)
            : this.compareSlowCalls(profile, choice, slow.method, calls);
        showFilters(profile, event, false);
        this.timeline.show(
            profile,
            choice,
            this.view.show(profile, subject, isDark()),
            call ? [call] : slow.calls,
        );
    }
}

function start() {
    const page = new Page(readProfile(document));
    const isFresh = !location.hash;
    connectControls(page.view.flame, () => page.show());
    watchState(() => page.show());
    if (isFresh && page.profile.startsReversed) update({ reverse: '1' });
    page.view.flame.viewport.focus();
    if (page.profile.refreshMs === 0) return;
    followLive(page.profile.refreshMs, (profile) => {
        page.profile = profile;
        page.show();
    });
}

try {
    start();
} catch (error) {
    const cause = error instanceof Error ? error.message : error;
    document.body.replaceChildren(element('p', 'empty', `This profile cannot be shown: ${cause}.`));
    throw error;
}
