/** @file The kinds of frame, and their colours. */

/**
 * In the order of `enum frame_kind` and of model/functions.h. `pale` lightens the colour.
 * @type {{name: string, hue: number, saturation: number, pale: number}[]}
 */
export const KINDS = [
    { name: 'Java', hue: 140, saturation: 1, pale: 0 },
    { name: 'Interpreted', hue: 212, saturation: 1.35, pale: 6 },
    { name: 'C1', hue: 84, saturation: 1.05, pale: 0 },
    { name: 'C2', hue: 140, saturation: 1, pale: 0 },
    { name: 'Inlined', hue: 178, saturation: 0.95, pale: 1 },
    { name: 'JNI', hue: 325, saturation: 1.1, pale: 7 },
    { name: 'Stub', hue: 262, saturation: 1.25, pale: 8 },
    { name: 'JVM', hue: 46, saturation: 1.7, pale: 0 },
    { name: 'Native', hue: 10, saturation: 1.6, pale: 6 },
    { name: 'Kernel', hue: 28, saturation: 1.9, pale: -3 },
    { name: 'Not code', hue: 220, saturation: 0.2, pale: 8 },
    { name: 'Thread', hue: 220, saturation: 0.55, pale: 6 },
    { name: 'Class', hue: 32, saturation: 1.8, pale: 3 },
];
export const KIND_JAVA = 0;
export const KIND_JNI = 5;
export const KIND_MARKER = 10;
export const KIND_THREAD = 11;
export const KIND_CLASS = 12;

/**
 * @param {number} kind
 * @param {number} shade from -1 to 1, to tell neighbours apart
 * @param {boolean} dark
 */
export function kindColour(kind, shade, dark) {
    const { hue, saturation, pale } = KINDS[kind];
    return dark
        ? `hsl(${hue + 4 * shade} ${saturation * 36}% ${31 + pale * 0.8 + 2.5 * shade}%)`
        : `hsl(${hue + 4 * shade} ${saturation * 45}% ${75 + pale + 3 * shade}%)`;
}

/**
 * A change of a tenth of the whole, or more, has the full strength.
 * @param {number} change one that is beyond noise
 * @param {number} whole
 */
export function changeStrength(change, whole) {
    return Math.sign(change) * Math.min(1, Math.sqrt((10 * Math.abs(change)) / whole));
}

/**
 * @param {number} strength from -1 (much less) to 1 (much more); 0 is within noise
 * @param {boolean} dark
 */
export function changeColour(strength, dark) {
    if (strength === 0) return dark ? 'hsl(220 7% 25%)' : 'hsl(220 10% 88%)';
    const hue = strength > 0 ? 6 : 212;
    const depth = Math.abs(strength);
    return dark
        ? `hsl(${hue} ${32 + 30 * depth}% ${29 + 13 * depth}%)`
        : `hsl(${hue} 85% ${87 - 19 * depth}%)`;
}
