/** @file Makes a tree in which each thread is the root of its own stacks. */

import { KIND_THREAD } from './kinds.js';
import { buildTree } from './tree.js';
/** @import { Frames, Tree } from './tree.js' */
/** @import { Samples } from './profile.js' */

/**
 * @param {Frames} frames
 * @param {string[]} markers
 * @returns {Frames} with one more method and frame for each marker
 */
function withMarkers(frames, markers) {
    const added = (/** @type {number} */ value) => markers.map(() => value);
    return {
        names: [...frames.names, ...markers],
        files: [...frames.files, ...markers.map(() => '')],
        methodKind: Uint8Array.from([...frames.methodKind, ...added(KIND_THREAD)]),
        method: Int32Array.from([
            ...frames.method,
            ...markers.map((_, i) => frames.names.length + i),
        ]),
        kind: Uint8Array.from([...frames.kind, ...added(KIND_THREAD)]),
        line: Int32Array.from([...frames.line, ...added(0)]),
    };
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
    const parents = [0];
    const nodeFrames = [0];
    const nodes = new Int32Array(samples.node.length);
    // A copy is the current thread's if it is no older than that thread's root.
    const copy = new Int32Array(tree.parent.length);
    [...samplesByName.values()].forEach((ownSamples, index) => {
        copy[0] = parents.push(0) - 1;
        nodeFrames.push(tree.frames.method.length + index);
        for (const sample of ownSamples) {
            const path = [];
            for (let node = samples.node[sample]; copy[node] < copy[0]; node = tree.parent[node])
                path.push(node);
            for (const node of path.reverse()) {
                copy[node] = parents.push(copy[tree.parent[node]]) - 1;
                nodeFrames.push(tree.frame[node]);
            }
            nodes[sample] = copy[samples.node[sample]];
        }
    });
    const markers = [...samplesByName.keys()].map((name) => `[${name}]`);
    const built = buildTree(withMarkers(tree.frames, markers), parents, nodeFrames);
    return { tree: built.tree, nodes: nodes.map((node) => built.place[node]) };
}
