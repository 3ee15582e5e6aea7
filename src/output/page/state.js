/** @file The state of the view. It lives in the address, so a link or a reload shows the same. */

const DEFAULT_STATE = {
    tab: '',
    view: 'both',
    reverse: '',
    threads: '',
    search: '',
    zoom: '',
    method: '',
    sort: '',
    from: '',
    to: '',
    thread: '',
    label: '',
    state: '',
    idle: '',
    traced: '',
    slower: '',
    event: '',
    call: '',
    folded: '',
    row: '',
    order: '',
    theme: '',
};

/** @typedef {typeof DEFAULT_STATE} State */

const STATE_KEYS = /** @type {(keyof State)[]} */ (Object.keys(DEFAULT_STATE));
/** Changes to these alone are too small to be steps for the browser's Back button. */
const MINOR_KEYS = ['search', 'method', 'sort', 'order', 'folded', 'row', 'theme'];
/** Browsers refuse to change the address many times a second, as a held key would. */
const ADDRESS_DELAY_MS = 100;

/** @type {State} */
export const state = { ...DEFAULT_STATE };

let onStateChange = () => {};
let addressTimer = 0;

function readAddress() {
    const saved = new URLSearchParams(location.hash.slice(1));
    for (const key of STATE_KEYS) state[key] = saved.get(key) ?? DEFAULT_STATE[key];
    onStateChange();
}

/** @param {boolean} isStep */
function writeAddress(isStep) {
    const changed = STATE_KEYS.filter((key) => state[key] !== DEFAULT_STATE[key]);
    const address = `#${new URLSearchParams(changed.map((key) => [key, state[key]]))}`;
    const isHurried = addressTimer !== 0;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => {
        addressTimer = 0;
        if (isHurried && !isStep) history.replaceState(null, '', address);
    }, ADDRESS_DELAY_MS);
    if (isStep) history.pushState(null, '', address);
    else if (!isHurried) history.replaceState(null, '', address);
}

/** @param {Partial<State>} change */
export function update(change) {
    const keys = STATE_KEYS.filter((key) => key in change && change[key] !== state[key]);
    if (keys.length === 0) return;
    Object.assign(state, change);
    writeAddress(keys.some((key) => !MINOR_KEYS.includes(key)));
    onStateChange();
}

/**
 * Calls the listener now, and after every change.
 * @param {() => void} listener
 */
export function watchState(listener) {
    onStateChange = listener;
    addEventListener('popstate', () => {
        clearTimeout(addressTimer);
        addressTimer = 0;
        readAddress();
    });
    readAddress();
}
