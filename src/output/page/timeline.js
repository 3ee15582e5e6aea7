/** @file The timeline on the page: dragging over it, or the arrow keys, select a range. */

import { byId, element, figureGrid, hideTooltip, showTooltip } from './dom.js';
import { formatDuration, formatOffset, formatWeight } from './format.js';
import { memo } from './memo.js';
import { keepWhere } from './selection.js';
import { update } from './state.js';
import { selectedRange } from './subject.js';
import { paintTimeline, sumIntoBars } from './timeline_paint.js';
/** @import { KeptCall, Profile } from './profile.js' */
/** @import { Choice } from './subject.js' */
/** @import { Bars } from './timeline_paint.js' */

const SHORTEST_DRAG = 3;
const KEY_STEPS = 20;

export class Timeline {
    constructor() {
        this.host = byId('timeline');
        this.canvas = /** @type {HTMLCanvasElement} */ (byId('timeline-canvas'));
        /** @type {{profile: Profile, choice: Choice, matched: Uint8Array|null, calls: KeptCall[]}|null} */
        this.shown = null;
        /** @type {Bars|null} */
        this.bars = null;
        /** @type {number|null} */
        this.dragStartNs = null;
        this.barsOf = memo(sumIntoBars);
        this.matchedBarsOf = memo(sumIntoBars);
        this.matchedWeightsOf = memo(keepWhere);
        new ResizeObserver(() => this.draw()).observe(this.host);
        this.host.addEventListener('pointerdown', (event) => this.onPress(event));
        this.host.addEventListener('pointermove', (event) => this.onMove(event));
        this.host.addEventListener('pointerup', (event) => this.onRelease(event));
        this.host.addEventListener('lostpointercapture', () => {
            this.dragStartNs = null;
            this.draw();
        });
        this.host.addEventListener('pointerleave', hideTooltip);
        this.host.addEventListener('keydown', (event) => this.onKey(event));
    }

    get durationNs() {
        return this.shown?.profile.spanNs ?? 0;
    }

    get pixelNs() {
        return this.durationNs / this.host.clientWidth;
    }

    /**
     * @param {Profile} profile
     * @param {Choice} choice
     * @param {Uint8Array|null} matched by node, during a search
     * @param {KeptCall[]} calls to mark
     */
    show(profile, choice, matched, calls) {
        this.shown = { profile, choice, matched, calls };
        this.draw();
    }

    draw() {
        const width = this.host.clientWidth;
        if (!this.shown || width === 0 || this.durationNs === 0) return;
        const {
            profile,
            choice: { event, nodes, atAnyTime },
            matched,
            calls,
        } = this.shown;
        this.bars = this.barsOf(event, atAnyTime, this.durationNs, width);
        const matchedBars =
            matched &&
            this.matchedBarsOf(
                event,
                this.matchedWeightsOf(nodes, atAnyTime, matched),
                this.durationNs,
                width,
            );
        paintTimeline(this.canvas, width, profile, this.bars, matchedBars, calls);
        this.outlineRange(selectedRange());
    }

    /** @param {number[]} range */
    outlineRange([fromNs, toNs]) {
        const outline = byId('timeline-range');
        const percent = (/** @type {number} */ time) =>
            `${Math.max(0, Math.min(100, (100 * time) / this.durationNs))}%`;
        outline.hidden = fromNs === -Infinity && toNs === Infinity;
        outline.style.left = percent(fromNs);
        outline.style.right = percent(this.durationNs - toNs);
    }

    /** @param {number[]} range */
    select(range) {
        const decimals = Math.max(0, Math.ceil(9 - Math.log10(this.pixelNs)));
        const [from, to] = range.map((time) => (time / 1e9).toFixed(decimals));
        update({ from, to });
    }

    /** @param {PointerEvent} event */
    timeAt(event) {
        const x = event.clientX - this.host.getBoundingClientRect().left;
        return Math.max(0, Math.min(this.durationNs, x * this.pixelNs));
    }

    /** @param {PointerEvent} event */
    draggedRange(event) {
        return [this.dragStartNs ?? 0, this.timeAt(event)].sort((a, b) => a - b);
    }

    /** @param {PointerEvent} event */
    onPress(event) {
        if (event.button !== 0) return;
        this.dragStartNs = this.timeAt(event);
        this.host.setPointerCapture(event.pointerId);
    }

    /** @param {PointerEvent} event */
    onMove(event) {
        if (this.dragStartNs === null) {
            showTooltip(event.clientX, event.clientY, this.describe(this.timeAt(event)));
            return;
        }
        const [fromNs, toNs] = this.draggedRange(event);
        this.outlineRange([fromNs, toNs]);
        showTooltip(event.clientX, event.clientY, [
            element('div', '', formatDuration(toNs - fromNs)),
        ]);
    }

    /** @param {PointerEvent} event */
    onRelease(event) {
        if (this.dragStartNs === null) return;
        const [fromNs, toNs] = this.draggedRange(event);
        hideTooltip();
        if (toNs - fromNs >= SHORTEST_DRAG * this.pixelNs) this.select([fromNs, toNs]);
        else update({ from: '', to: '' });
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        if (event.altKey || (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight')) return;
        event.preventDefault();
        const { durationNs } = this;
        const stepNs = ((event.key === 'ArrowLeft' ? -1 : 1) * durationNs) / KEY_STEPS;
        const [fromNs, toNs] = selectedRange();
        if (!Number.isFinite(toNs - fromNs)) {
            this.select([0, Math.abs(stepNs)]);
        } else if (event.shiftKey) {
            if (toNs + stepNs > fromNs + this.pixelNs)
                this.select([fromNs, Math.min(durationNs, toNs + stepNs)]);
        } else {
            const shiftNs = Math.max(-fromNs, Math.min(durationNs - toNs, stepNs));
            this.select([fromNs + shiftNs, toNs + shiftNs]);
        }
    }

    /** @param {number} timeNs */
    describe(timeNs) {
        if (!this.shown || !this.bars) return [];
        const {
            profile: { pauses, heap },
            choice: { event },
        } = this.shown;
        const { stepNs, sums } = this.bars;
        const rate = sums[Math.min(sums.length - 1, Math.floor(timeNs / stepNs))] / stepNs;
        const rows = [
            [
                event.label,
                event.unit === 'ns'
                    ? `${rate.toFixed(2)} ${event.spans ? 'threads' : 'cores'}`
                    : `${formatWeight(rate * 1e9, event.unit)}/s`,
            ],
        ];
        const slackNs = SHORTEST_DRAG * this.pixelNs;
        const near = pauses.filter(
            ({ time, value }) => time - slackNs <= timeNs && timeNs <= time + value + slackNs,
        );
        const pausedNs = near.reduce((sum, { value }) => sum + value, 0);
        if (near.length > 0)
            rows.push([
                near.length > 1 ? `${near.length} GC pauses` : 'GC pause',
                formatDuration(pausedNs),
            ]);
        const measured = heap.findLast(({ time }) => time <= timeNs);
        if (measured) rows.push(['Heap in use', formatWeight(measured.value, 'bytes')]);
        return [element('div', 'heading', formatOffset(timeNs, this.pixelNs)), figureGrid(rows)];
    }
}
