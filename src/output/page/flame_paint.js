/** @file Paints the rows of a flame graph that are in view. */

import { freshContext, themeValue } from './dom.js';
import { ROW_HEIGHT } from './flame_layout.js';
import { formatShare, formatWeight } from './format.js';
import { changeColour, kindColour } from './kinds.js';
import { hashText, splitName } from './names.js';
/** @import { Box } from './boxes.js' */
/** @import { Cell } from './flame_layout.js' */
/** @import { Subject } from './subject.js' */
/** @import { Weights } from './tree.js' */

const LABEL_PADDING = 3;
const NARROWEST_LABEL = 26;

/**
 * @typedef {object} Scene what a flame graph shows
 * @property {Subject} subject
 * @property {Box} focus
 * @property {Uint8Array|null} matches by method, during a search
 * @property {Weights|null} sought the stacks that hold a match, or else the chosen method
 * @property {number} chosenMethod
 * @property {boolean} dark
 */

/**
 * The text, shortened if need be; '' if next to nothing of it fits.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} room
 */
function fitText(context, text, room) {
    const width = context.measureText(text).width;
    if (width <= room) return text;
    const letters = [...text];
    for (let count = Math.floor((letters.length * room) / width); count >= 3; count--) {
        const shortened = `${letters.slice(0, count).join('')}…`;
        if (context.measureText(shortened).width <= room) return shortened;
    }
    return '';
}

/**
 * The method first, then as much of its class and package as fits.
 * @param {CanvasRenderingContext2D} context
 * @param {Cell} cell
 * @param {number} y
 * @param {string} name
 */
function paintLabel(context, { box, x, width }, y, name) {
    const { own, holder, qualifiedHolder } = splitName(name, box.kind);
    const middle = y + ROW_HEIGHT / 2;
    const room = width - 2 * LABEL_PADDING;
    context.fillText(fitText(context, own, room), x + LABEL_PADDING, middle);
    const used = context.measureText(own).width + 2 * LABEL_PADDING;
    if (!holder || room - used < NARROWEST_LABEL) return;
    const fits = context.measureText(qualifiedHolder).width <= room - used;
    context.globalAlpha *= 0.66;
    context.fillText(
        fits ? qualifiedHolder : fitText(context, holder, room - used),
        x + LABEL_PADDING + used,
        middle,
    );
}

/**
 * @param {Box} box
 * @param {Scene} scene
 * @param {Record<string, string>} colours
 */
function lookOf(box, { subject: { comparison }, focus, matches, chosenMethod, dark }, colours) {
    const isFrame = box.parent !== null;
    if (isFrame && box.method === chosenMethod && !comparison)
        return { fill: colours.accent, ink: colours.paper, isFaded: false };
    if (isFrame && matches?.[box.method] && !comparison)
        return { fill: colours.match, ink: colours.ink, isFaded: false };
    const fill = comparison
        ? changeColour(comparison.strengthOf(box), dark)
        : kindColour(box.kind, (hashText(box.name) % 9) / 4 - 1, dark);
    const isFaded = isFrame && (matches ? !matches[box.method] : box.depth < focus.depth);
    return { fill, ink: colours.ink, isFaded };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Cell} cell
 * @param {number} y
 * @param {Scene} scene
 * @param {Record<string, string>} colours
 */
function paintCell(context, cell, y, scene, colours) {
    const { box, isRest } = cell;
    const left = Math.round(cell.x * devicePixelRatio) / devicePixelRatio;
    const right = Math.round((cell.x + cell.width) * devicePixelRatio) / devicePixelRatio;
    const width = right - left - (cell.width >= 3 ? 1 / devicePixelRatio : 0);
    const { fill, ink, isFaded } = isRest
        ? { fill: colours.rest, ink: '', isFaded: false }
        : lookOf(box, scene, colours);
    context.globalAlpha = isFaded ? 0.42 : 1;
    context.fillStyle = fill;
    context.fillRect(left, y, width, ROW_HEIGHT - 1);
    if (isRest) return;
    context.globalAlpha = 1;
    if (box.method === scene.chosenMethod && box.parent && scene.subject.comparison) {
        context.strokeStyle = colours.ink;
        context.strokeRect(left + 0.5, y + 0.5, width - 1, ROW_HEIGHT - 2);
    }
    if (scene.sought && !isAtOrBelowSought(box, scene)) {
        // Shows the way to frames that lie out of view, or are too narrow to draw.
        context.fillStyle = scene.matches ? colours['match-strong'] : colours.accent;
        context.fillRect(
            left,
            y + ROW_HEIGHT - 3,
            (width * box.weightIn(scene.sought)) / box.weight,
            2,
        );
    }
    if (cell.width < NARROWEST_LABEL) return;
    context.globalAlpha = isFaded ? 0.72 : 1;
    context.fillStyle = ink;
    paintLabel(context, cell, y, box.parent ? box.name : rootCaption(scene));
}

/**
 * @param {Box} box
 * @param {Scene} scene
 */
function isAtOrBelowSought(box, { matches, chosenMethod }) {
    for (let at = box; at.parent; at = at.parent)
        if (matches ? matches[at.method] : at.method === chosenMethod) return true;
    return false;
}

/** @param {Scene} scene */
function rootCaption({ subject: { caption, comparison, weights, unit }, focus }) {
    if (!focus.parent) return caption;
    const zoomed = `${caption}   ›   zoomed to depth ${focus.depth}`;
    if (comparison) return zoomed;
    return `${zoomed} · ${formatWeight(focus.weight, unit)} · ${formatShare(focus.weight, weights.total[0])}`;
}

/**
 * The root stays at the top, over whatever has scrolled beneath it.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} viewport
 * @param {Cell[][]} rows
 * @param {Scene} scene
 */
export function paintFlame(canvas, viewport, rows, scene) {
    const { clientWidth, clientHeight } = viewport;
    const scrollTop = Math.round(viewport.scrollTop);
    const context = freshContext(canvas, clientWidth, clientHeight);
    const colours = Object.fromEntries(
        ['ink', 'paper', 'accent', 'match', 'match-strong', 'rest'].map((key) => [
            key,
            themeValue(key),
        ]),
    );
    context.font = `12px ${themeValue('font')}`;
    const first = Math.floor(scrollTop / ROW_HEIGHT) + 1;
    const last = Math.min(rows.length - 1, Math.floor((scrollTop + clientHeight) / ROW_HEIGHT));
    for (let depth = first; depth <= last; depth++)
        for (const cell of rows[depth])
            paintCell(context, cell, depth * ROW_HEIGHT - scrollTop, scene, colours);
    context.clearRect(0, 0, clientWidth, ROW_HEIGHT);
    paintCell(context, rows[0][0], 0, scene, colours);
}
