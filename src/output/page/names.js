/** @file Names of methods: split so that the method can come first, searched, and hashed. */

import { element } from './dom.js';
import { KIND_CLASS, KIND_JNI, KIND_MARKER, KIND_THREAD } from './kinds.js';

/**
 * @typedef {object} NameParts
 * @property {string} own "get"
 * @property {string} holder "HashMap"
 * @property {string} qualifiedHolder "java.util.HashMap"
 */

/**
 * Where the last `::` outside template arguments and parameters stands, or -1.
 * @param {string} name
 */
function lastScope(name) {
    let found = -1;
    for (let at = 0, nesting = 0; at < name.length; at++) {
        if ('<('.includes(name[at])) nesting++;
        else if ('>)'.includes(name[at])) nesting--;
        else if (nesting === 0 && name.startsWith('::', at)) found = at;
    }
    return found;
}

/**
 * @param {string} name
 * @param {number} kind
 * @returns {NameParts}
 */
export function splitName(name, kind) {
    const isDotted = kind <= KIND_JNI || kind === KIND_CLASS;
    const at = isDotted ? name.lastIndexOf('.') : lastScope(name);
    if (at <= 0 || kind === KIND_MARKER || kind === KIND_THREAD)
        return { own: name, holder: '', qualifiedHolder: '' };
    const qualifiedHolder = name.slice(0, at);
    const holder = kind <= KIND_JNI ? qualifiedHolder.replace(/^([^.$]*\.)+/, '') : qualifiedHolder;
    return { own: name.slice(at + (isDotted ? 1 : 2)), holder, qualifiedHolder };
}

/**
 * The method, then its class, then its package: whatever is cut off matters least.
 * @param {string} name
 * @param {number} kind
 */
export function nameElement(name, kind) {
    const { own, holder, qualifiedHolder } = splitName(name, kind);
    const made = element('span', 'name', element('span', 'own', own));
    const packageName = qualifiedHolder.slice(0, -holder.length - 1);
    if (holder) made.append(' ', element('span', 'holder', holder));
    if (packageName) made.append(' ', element('span', 'package', packageName));
    if (kind === KIND_CLASS) made.prepend(element('span', 'tag', 'class'), ' ');
    made.title = name;
    return made;
}

/** @param {string} text */
export function hashText(text) {
    let hash = 0x811c9dc5;
    for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
    return hash >>> 0;
}

/**
 * Marks the names that hold the text, in any letter case. If none does, the text is taken as a
 * regular expression; so `Map$Node` and `[unsampled]` need no escapes, and `read|write` works.
 * @param {string[]} names
 * @param {string} text
 */
export function matchNames(names, text) {
    const lowered = text.toLowerCase();
    const plain = Uint8Array.from(names, (name) => Number(name.toLowerCase().includes(lowered)));
    if (plain.includes(1) || /^\[[^\]]*\]$/.test(text)) return plain;
    try {
        const pattern = new RegExp(text, 'i');
        return Uint8Array.from(names, (name) => Number(pattern.test(name)));
    } catch {
        return plain;
    }
}
