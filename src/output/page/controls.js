/** @file Connects the page's buttons, menus and keys to the state. */

import { byId } from './dom.js';
import { FACETS } from './selection.js';
import { state, update } from './state.js';
/** @import { FlameGraph } from './flame.js' */
/** @import { State } from './state.js' */

const VIEWS = ['flame', 'both', 'table'];
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

export function isDark() {
    return state.theme ? state.theme === 'dark' : systemIsDark.matches;
}

/** Each is the id of a button, and what it does. */
const COMMANDS = {
    reverse: () => update({ reverse: state.reverse ? '' : '1', zoom: '' }),
    threads: () => update({ threads: state.threads ? '' : '1', zoom: '' }),
    idle: () => update({ idle: state.idle ? '' : '1' }),
    unzoom: () => update({ zoom: '', method: '' }),
    theme: () => update({ theme: isDark() ? 'light' : 'dark' }),
    help: () => /** @type {HTMLDialogElement} */ (byId('keys')).showModal(),
};

/** Undoes one thing that narrows the view, the most fleeting first. */
function stepBack() {
    /** @type {(keyof State)[][]} */
    const steps = [
        ['search'],
        ['zoom', 'method'],
        ['call'],
        ['from', 'to'],
        ['thread', 'label', 'state'],
    ];
    const step = steps.find((keys) => keys.some((key) => state[key])) ?? [];
    update(Object.fromEntries(step.map((key) => [key, ''])));
}

/**
 * Presses a button as a click would, if it is on show.
 * @param {Element|undefined} control
 */
function press(control) {
    if (control instanceof HTMLElement && control.offsetParent) control.click();
}

/**
 * @param {KeyboardEvent} event
 * @param {FlameGraph} flame
 */
function onPageKey(event, flame) {
    const search = /** @type {HTMLInputElement} */ (byId('search'));
    const isTyping = event.target === search || event.target instanceof HTMLSelectElement;
    const isFind = event.key === 'f' && (event.ctrlKey || event.metaKey) && !isTyping;
    if (document.querySelector('dialog[open]')) return;
    if (!isFind && (event.ctrlKey || event.metaKey || event.altKey)) return;
    const moveToMatch = (/** @type {number} */ step) => {
        flame.viewport.focus();
        flame.moveToMatch(step);
    };
    /** @type {Record<string, () => void>} */
    const actions = isTyping
        ? {
              Enter: () => moveToMatch(1),
              Escape: () => {
                  update({ search: '' });
                  flame.viewport.focus();
              },
          }
        : {
              '/': () => search.select(),
              n: () => moveToMatch(1),
              N: () => moveToMatch(-1),
              r: () => press(byId('reverse')),
              t: () => press(byId('threads')),
              i: () => press(byId('idle')),
              v: () => press(byId(`view-${VIEWS[(VIEWS.indexOf(state.view) + 1) % VIEWS.length]}`)),
              d: COMMANDS.theme,
              0: COMMANDS.unzoom,
              '?': COMMANDS.help,
              Escape: stepBack,
          };
    const key = isFind ? '/' : event.key;
    if (!isTyping && /^[1-9]$/.test(key)) press(byId('tabs').children[Number(key) - 1]);
    if (!Object.hasOwn(actions, key) || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    actions[key]();
}

/**
 * @param {FlameGraph} flame
 * @param {() => void} redraw
 */
export function connectControls(flame, redraw) {
    for (const [id, command] of Object.entries(COMMANDS))
        byId(id).addEventListener('click', command);
    for (const view of VIEWS)
        byId(`view-${view}`).addEventListener('click', () => update({ view }));
    for (const key of [...FACETS.map((facet) => facet.key), 'traced', 'slower', 'event']) {
        const menu = /** @type {HTMLSelectElement} */ (byId(`${key}-menu`));
        menu.addEventListener('change', () => update({ [key]: menu.value, call: '' }));
    }
    const search = /** @type {HTMLInputElement} */ (byId('search'));
    search.addEventListener('input', () => update({ search: search.value }));
    addEventListener('keydown', (event) => onPageKey(event, flame));
    systemIsDark.addEventListener('change', redraw);
}

export function showControls() {
    const view = VIEWS.includes(state.view) ? state.view : 'both';
    document.documentElement.dataset.theme = isDark() ? 'dark' : 'light';
    document.body.dataset.view = view;
    for (const each of VIEWS) byId(`view-${each}`).ariaPressed = String(each === view);
    byId('reverse').ariaPressed = String(Boolean(state.reverse));
    byId('threads').ariaPressed = String(Boolean(state.threads));
    const search = /** @type {HTMLInputElement} */ (byId('search'));
    if (search.value !== state.search) search.value = state.search;
}
