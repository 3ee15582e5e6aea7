/** @file Makes a tree in which each thread is the root of its own stacks. */

import { KIND_THREAD } from './kinds.js';
import { TreeBuilder } from './tree.js';
/** @import { Frames, Tree } from './tree.js' */
/** @import { Samples } from './profile.js' */

/**
 * @param {Frames} frames
 * @param {string[]} threads
 * @returns {Frames} with one more method and frame for each thread
 */
function withThreads(frames, threads) {
    const added = (/** @type {number} */ value) => threads.map(() => value);
    return {
        names: [...frames.names, ...threads.map((name) => `[${name}]`)],
        files: [...frames.files, ...threads.map(() => '')],
        methodKind: Uint8Array.from([...frames.methodKind, ...added(KIND_THREAD)]),
        method: Int32Array.from([
            ...frames.method,
            ...threads.map((_, i) => frames.names.length + i),
        ]),
        kind: Uint8Array.from([...frames.kind, ...added(KIND_THREAD)]),
        line: Int32Array.from([...frames.line, ...added(0)]),
    };
}

/**
 * @param {Tree} tree
 * @param {Int32Array} leaves in order
 * @param {(node: number) => void} visit gets the leaves and the nodes above them, but for the
 *     root, each once and in preorder
 */
function visitPaths({ parent }, leaves, visit) {
    const path = [];
    let previous = 0;
    for (const leaf of leaves) {
        for (let node = leaf; node > previous; node = parent[node]) path.push(node);
        for (let node = path.pop(); node; node = path.pop()) visit(node);
        previous = leaf;
    }
}

/**
 * @param {Samples} samples
 * @param {string[]} threadNames
 * @returns {{tree: Tree, nodes: Int32Array}} `nodes` gives each sample's node in the new tree
 */
export function rootAtThreads(samples, threadNames) {
    const { tree } = samples;
    /** @type {Map<string, number[]>} */
    const samplesByName = new Map();
    samples.thread.forEach((thread, sample) => {
        const name = threadNames[thread];
        if (!samplesByName.get(name)?.push(sample)) samplesByName.set(name, [sample]);
    });
    const threads = [...samplesByName.values()].map((own) => ({
        own,
        leaves: new Int32Array(own).map((sample) => samples.node[sample]).sort(),
    }));
    let count = 1 + threads.length;
    for (const { leaves } of threads) visitPaths(tree, leaves, () => count++);

    const builder = new TreeBuilder(withThreads(tree.frames, [...samplesByName.keys()]), count);
    const nodes = new Int32Array(samples.node.length);
    const copy = new Int32Array(tree.parent.length);
    threads.forEach(({ own, leaves }, index) => {
        copy[0] = builder.add(0, tree.frames.method.length + index);
        visitPaths(tree, leaves, (node) => {
            copy[node] = builder.add(copy[tree.parent[node]], tree.frame[node]);
        });
        for (const sample of own) nodes[sample] = copy[samples.node[sample]];
    });
    return { tree: builder.finish(), nodes };
}
