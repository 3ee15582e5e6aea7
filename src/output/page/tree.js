/**
 * @file The tree of all stacks, and sums over it. Node 0 is the root. Nodes stand in preorder, so
 * that a subtree is a run of nodes and every sum is one pass over flat arrays.
 */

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
 */

/**
 * @param {Frames} frames
 * @param {ArrayLike<number>} parents of nodes in any order in which a parent precedes its children
 * @param {ArrayLike<number>} nodeFrames
 * @returns {{tree: Tree, place: Int32Array}} `place` gives each of those nodes' number in the tree
 */
export function buildTree(frames, parents, nodeFrames) {
    const count = Math.max(1, parents.length);
    const [place, size, parent, end, frame, method] = Array.from(
        { length: 6 },
        () => new Int32Array(count),
    );
    for (let node = count - 1; node > 0; node--) size[parents[node]] += size[node] + 1;
    // Each `end` starts just after its node, and grows as the children take their places.
    end[0] = 1;
    for (let node = 1; node < count; node++) {
        const above = place[parents[node]];
        const at = end[above];
        end[above] = at + size[node] + 1;
        end[at] = at + 1;
        place[node] = at;
        parent[at] = above;
        frame[at] = nodeFrames[node];
        method[at] = frames.method[frame[at]];
    }
    return { tree: { frames, parent, end, frame, method }, place };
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
 * Sums by key. A sample counts once in a key's total, however often recursion repeats the key.
 * What ends in a class, as an allocation does, also counts as the self of the frame above it.
 * @param {Weights} weights
 * @param {Int32Array} keys by node; 0 leaves the node out
 * @param {number} keyCount
 * @returns {{self: Float64Array, total: Float64Array}}
 */
export function sumByKey(weights, keys, keyCount) {
    const { end, parent, frame, frames } = weights.tree;
    const self = new Float64Array(keyCount);
    const total = new Float64Array(keyCount);
    const countedUntil = new Int32Array(keyCount);
    for (let node = 1; node < end.length; node++) {
        const key = keys[node];
        if (weights.self[node] > 0 && frames.kind[frame[node]] === KIND_CLASS)
            self[keys[parent[node]]] += weights.self[node];
        if (key === 0) continue;
        self[key] += weights.self[node];
        if (node < countedUntil[key]) continue;
        total[key] += weights.total[node];
        countedUntil[key] = end[node];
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
