/**
 * @file The tree of all stacks, and sums over it. Node 0 is the root. Nodes stand in preorder, so
 * that a subtree is a run of nodes and every sum is one pass over flat arrays.
 */

import { NumberReader } from './columns.js';
import { KIND_CLASS } from './kinds.js';

/**
 * @typedef {object} Frames the methods, and the places in them, that nodes refer to
 * @property {string[]} names by method; method 0 is the root
 * @property {string[]} files by method
 * @property {Uint8Array} methodKind by method, the kind of one of its frames
 * @property {Int32Array} method by frame
 * @property {Uint8Array} kind by frame
 * @property {Int32Array} line by frame; 0 when unknown
 */

/**
 * @typedef {object} Tree
 * @property {Frames} frames
 * @property {Int32Array} parent
 * @property {Int32Array} end the first node after the node's subtree
 * @property {Int32Array} frame
 * @property {Int32Array} method
 */

/**
 * @typedef {object} Weights
 * @property {Tree} tree
 * @property {Float64Array} self by node
 * @property {Float64Array} total by node, with its subtree
 * @property {Weights} [against] a second measure, whose stacks a flame graph's boxes must also hold
 */

/** See html_tree.c. */
const CODE_UP = 1;

/** Takes the nodes below the root, in preorder. */
export class TreeBuilder {
    /**
     * @param {Frames} frames
     * @param {number} count of nodes, with the root
     */
    constructor(frames, count) {
        const [parent, end, frame, method] = Array.from({ length: 4 }, () => new Int32Array(count));
        /** @type {Tree} */
        this.tree = { frames, parent, end, frame, method };
        this.last = 0;
    }

    /**
     * @param {number} parent the last node, or one above it
     * @param {number} frame
     */
    add(parent, frame) {
        const { tree } = this;
        const node = ++this.last;
        for (let done = node - 1; done > parent; done = tree.parent[done]) tree.end[done] = node;
        tree.parent[node] = parent;
        tree.frame[node] = frame;
        tree.method[node] = tree.frames.method[frame];
        return node;
    }

    finish() {
        const { parent, end } = this.tree;
        for (let done = this.last; done > 0; done = parent[done]) end[done] = end.length;
        end[0] = end.length;
        return this.tree;
    }
}

/**
 * @param {Document} source
 * @param {string} prefix
 * @param {Frames} frames
 */
export function readTree(source, prefix, frames) {
    const numbers = new NumberReader(source, `${prefix}-nodes`);
    const count = numbers.next() || 1;
    const builder = new TreeBuilder(frames, count);
    const { parent, frame } = builder.tree;
    const lastCallee = new Int32Array(frames.method.length);
    for (let node = 1; node < count; node++) {
        let above = node - 1;
        let code = numbers.next();
        if (code === CODE_UP) {
            for (let levels = numbers.next(); levels > 0; levels--) above = parent[above];
            code = numbers.next();
        }
        if (code > CODE_UP) lastCallee[frame[above]] = code - CODE_UP;
        builder.add(above, lastCallee[frame[above]]);
    }
    return builder.finish();
}

/**
 * @param {Tree} tree
 * @param {Int32Array} nodes by sample
 * @param {Float64Array} weights by sample
 * @returns {Weights}
 */
export function weigh(tree, nodes, weights) {
    const self = new Float64Array(tree.parent.length);
    for (let i = 0; i < nodes.length; i++) self[nodes[i]] += weights[i];
    return accumulate(tree, self);
}

/**
 * @param {Weights} weights
 * @param {Uint8Array} kept by node, whether the stacks that end there count
 */
export function weighPart({ tree, self }, kept) {
    const part = new Float64Array(self.length);
    for (let node = 0; node < part.length; node++) if (kept[node]) part[node] = self[node];
    return accumulate(tree, part);
}

/**
 * @param {Tree} tree
 * @param {Float64Array} self
 * @returns {Weights}
 */
function accumulate(tree, self) {
    const { parent } = tree;
    const total = self.slice();
    for (let node = parent.length - 1; node > 0; node--) total[parent[node]] += total[node];
    return { tree, self, total };
}

/**
 * A sample counts once in a method's total, however often recursion repeats the method. What ends
 * in a class, as an allocation does, also counts as the self of the method above it.
 * @param {Weights} weights
 * @returns {{self: Float64Array, total: Float64Array}} by method
 */
export function sumByMethod(weights) {
    const { end, parent, method, frames } = weights.tree;
    const self = new Float64Array(frames.names.length);
    const total = new Float64Array(frames.names.length);
    const countedUntil = new Int32Array(frames.names.length);
    for (let node = 1; node < end.length; node++) {
        const own = method[node];
        if (weights.self[node] > 0) {
            self[own] += weights.self[node];
            if (frames.methodKind[own] === KIND_CLASS)
                self[method[parent[node]]] += weights.self[node];
        }
        if (node < countedUntil[own]) continue;
        total[own] += weights.total[node];
        countedUntil[own] = end[node];
    }
    return { self, total };
}

/**
 * Marks the nodes whose stacks hold one of the methods.
 * @param {Tree} tree
 * @param {Uint8Array} methods
 */
export function stacksThrough(tree, methods) {
    const through = new Uint8Array(tree.end.length);
    for (let node = 1; node < through.length; node++) {
        if (!methods[tree.method[node]]) continue;
        through.fill(1, node, tree.end[node]);
        node = tree.end[node] - 1;
    }
    return through;
}
