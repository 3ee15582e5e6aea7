/** @file Keeps a served page up to date: fetches it anew, and takes over its data. */

import { byId } from './dom.js';
import { readProfile } from './profile.js';
import { state } from './state.js';
/** @import { Profile } from './profile.js' */

const NO_JVM_STATUS = 503;

/** Whether new data would pull something from under the reader's hand. */
function isInUse() {
    return Boolean(
        state.from || state.to || state.call || document.querySelector('#timeline:active'),
    );
}

/**
 * @param {number} everyMs
 * @param {(profile: Profile) => void} onProfile
 */
export function followLive(everyMs, onProfile) {
    const toggle = byId('live');
    let isPaused = false;
    const report = (/** @type {string} */ status) => {
        toggle.textContent = status;
        toggle.dataset.status = status;
    };
    const refresh = async () => {
        const response = await fetch(location.pathname + location.search, { cache: 'no-store' });
        const source = new DOMParser().parseFromString(await response.text(), 'text/html');
        if (isPaused || isInUse()) return;
        if (response.status === NO_JVM_STATUS) return report('No JVM');
        onProfile(readProfile(source));
        report('Live');
    };
    const tick = async () => {
        if (isPaused || isInUse()) report('Paused');
        else if (!document.hidden) await refresh().catch(() => report('No connection'));
        setTimeout(tick, everyMs);
    };
    toggle.hidden = false;
    toggle.addEventListener('click', () => {
        isPaused = !isPaused;
        report(isPaused ? 'Paused' : 'Live');
    });
    report('Live');
    setTimeout(tick, everyMs);
}
