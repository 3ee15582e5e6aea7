/** @file The legend under the flame graph. It lists only what the profile holds. */

import { byId, element } from './dom.js';
import { KINDS, changeColour, kindColour } from './kinds.js';
/** @import { Profile } from './profile.js' */
/** @import { Subject } from './subject.js' */

/** @param {string[]} entry a name and a colour */
function legendEntry([name, colour]) {
    const swatch = element('i', 'swatch');
    swatch.style.background = colour;
    return element('span', '', swatch, name);
}

/**
 * @param {Profile} profile
 * @param {Subject} subject
 * @param {boolean} dark
 */
export function showLegend(profile, { weights, comparison }, dark) {
    const { frame, frames } = weights.tree;
    const present = new Uint8Array(KINDS.length);
    for (let node = 1; node < frame.length; node++) present[frames.kind[frame[node]]] = 1;
    const entries = comparison
        ? [
              [comparison.legend[1], changeColour(0.8, dark)],
              [comparison.legend[0], changeColour(-0.8, dark)],
              ['Within sampling noise', changeColour(0, dark)],
          ]
        : KINDS.flatMap(({ name }, kind) =>
              present[kind] ? [[name, kindColour(kind, 0, dark)]] : [],
          );
    byId('legend').replaceChildren(...entries.map(legendEntry), comparison?.note ?? '');
    const marks = document.body.dataset.tab === 'slow' ? [['Slow call', 'var(--more)']] : [];
    if (profile.pauses.length > 0) marks.push(['GC pause', 'var(--pause)']);
    if (profile.heap.length > 1) marks.push(['Heap in use', 'var(--heap)']);
    byId('timeline-legend').replaceChildren(...marks.map(legendEntry));
}
