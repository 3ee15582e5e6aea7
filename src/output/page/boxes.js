/**
 * @file The boxes of a flame graph. A box joins the tree's nodes that reach one method by one
 * path of methods. Its children are found when first asked for, so narrow boxes cost nothing.
 */

import { KINDS, KIND_MARKER } from './kinds.js';
import { hashText } from './names.js';
/** @import { Weights } from './tree.js' */

const PATH_STEP_LENGTH = 5;

export class Box {
    /**
     * @param {Weights} weights
     * @param {boolean} reversed
     * @param {Box|null} parent
     * @param {number} method
     */
    constructor(weights, reversed, parent, method) {
        this.weights = weights;
        this.reversed = reversed;
        this.parent = parent;
        this.method = method;
        /** @type {number} */
        this.depth = parent ? parent.depth + 1 : 0;
        this.weight = parent ? 0 : weights.total[0];
        /** @type {number[]} The nodes whose weights make up the box: leaves, when reversed. */
        this.sources = parent ? [] : [0];
        /** @type {number[]} For each source, the node that holds the box's method. */
        this.nodes = reversed && parent ? [] : this.sources;
        /** @type {Box[]|null} */
        this.knownChildren = null;
        this.knownKind = -1;
        /** @type {WeakMap<Weights, number>|null} */
        this.otherWeights = null;
    }

    get name() {
        return this.weights.tree.frames.names[this.method];
    }

    /** The heaviest comes first. */
    get children() {
        this.knownChildren ??= this.findChildren().sort((a, b) => b.weight - a.weight);
        return this.knownChildren;
    }

    /** The kind of frame that has most of the weight. */
    get kind() {
        if (this.knownKind < 0) {
            const byKind = this.weightByKind();
            this.knownKind = this.parent ? byKind.indexOf(Math.max(...byKind)) : KIND_MARKER;
        }
        return this.knownKind;
    }

    findChildren() {
        const { tree, self, total, against = this.weights } = this.weights;
        /** @type {Map<number, Box>} */
        const found = new Map();
        const add = (/** @type {number} */ node, /** @type {number} */ source) => {
            const method = tree.method[node];
            let child = found.get(method);
            if (!child)
                found.set(method, (child = new Box(this.weights, this.reversed, this, method)));
            child.weight += this.reversed ? self[source] : total[source];
            child.sources.push(source);
            if (this.reversed) child.nodes.push(node);
        };
        if (!this.reversed) {
            for (const node of this.nodes)
                for (let below = node + 1; below < tree.end[node]; below = tree.end[below])
                    if (total[below] > 0 || against.total[below] > 0) add(below, below);
        } else if (this.parent) {
            this.nodes.forEach(
                (node, i) => tree.parent[node] && add(tree.parent[node], this.sources[i]),
            );
        } else {
            for (let node = 1; node < self.length; node++)
                if (self[node] > 0 || against.self[node] > 0) add(node, node);
        }
        return [...found.values()].filter((child) => child.weight > 0);
    }

    /**
     * What the same stacks weigh by another measure.
     * @param {Weights} weights over the same tree
     */
    weightIn(weights) {
        const byNode = this.reversed && this.parent ? weights.self : weights.total;
        this.otherWeights ??= new WeakMap();
        const weight =
            this.otherWeights.get(weights) ??
            this.sources.reduce((sum, source) => sum + byNode[source], 0);
        this.otherWeights.set(weights, weight);
        return weight;
    }

    weightByKind() {
        const { tree, self, total } = this.weights;
        const byNode = this.reversed ? self : total;
        const byKind = KINDS.map(() => 0);
        for (let i = 0; i < this.nodes.length; i++)
            byKind[tree.frames.kind[tree.frame[this.nodes[i]]]] += byNode[this.sources[i]];
        return byKind;
    }

    /** The boxes from the root to this one. */
    lineage() {
        const boxes = [];
        for (let box = /** @type {Box|null} */ (this); box; box = box.parent) boxes.push(box);
        return boxes.reverse();
    }

    /** A path is made of hashes of names, so it holds under other filters and in newer data. */
    path() {
        return this.lineage().slice(1).map(pathStep).join('');
    }

    /**
     * The box at the end of a path, or the last one on the way that exists.
     * @param {string} path
     */
    follow(path) {
        let box = /** @type {Box} */ (this);
        for (let at = 0; at < path.length; at += PATH_STEP_LENGTH) {
            const next = box.children.find((child) => path.startsWith(pathStep(child), at));
            if (!next) break;
            box = next;
        }
        return box;
    }
}

/** @param {Box} box */
function pathStep(box) {
    return hashText(box.name).toString(36).padStart(PATH_STEP_LENGTH, '0').slice(-PATH_STEP_LENGTH);
}
