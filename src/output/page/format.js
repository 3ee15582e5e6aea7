/** @file Numbers as people read them. */

/** @typedef {'ns'|'bytes'|'count'} Unit */

/** @typedef {[size: number, suffix: string][]} Scale */

/** @type {Scale} */
const TIME_SCALE = [
    [3600e9, 'h'],
    [60e9, 'min'],
    [1e9, 's'],
    [1e6, 'ms'],
    [1e3, 'µs'],
    [1, 'ns'],
];
/** @type {Scale} */
const BYTE_SCALE = [
    [2 ** 40, 'TiB'],
    [2 ** 30, 'GiB'],
    [2 ** 20, 'MiB'],
    [1024, 'KiB'],
    [1, 'B'],
];
const WHOLE_NUMBER = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });

/**
 * @param {number} value
 * @param {Scale} scale
 */
function formatScaled(value, scale) {
    if (value === 0) return '0';
    const [size, suffix] = scale.find(([least]) => value >= least) ?? scale[scale.length - 1];
    const scaled = value / size;
    const decimals = size === 1 || scaled >= 99.95 ? 0 : scaled >= 9.995 ? 1 : 2;
    return `${scaled.toFixed(decimals)} ${suffix}`;
}

/** @param {number} count */
export function formatCount(count) {
    return WHOLE_NUMBER.format(count);
}

/**
 * @param {number} count
 * @param {string} noun in the singular
 */
export function formatCounted(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} durationNs */
export function formatDuration(durationNs) {
    return formatScaled(durationNs, durationNs < 600e9 ? TIME_SCALE.slice(2) : TIME_SCALE);
}

/**
 * @param {number} weight
 * @param {Unit} unit
 */
export function formatWeight(weight, unit) {
    if (unit === 'ns') return formatDuration(weight);
    return unit === 'bytes' ? formatScaled(weight, BYTE_SCALE) : formatCount(weight);
}

/**
 * Only nothing is 0%, and only everything is 100%.
 * @param {number} part
 * @param {number} whole
 */
export function formatShare(part, whole) {
    const percent = whole > 0 ? (100 * part) / whole : 0;
    if (percent === 0) return '0%';
    if (percent < 0.01) return '<0.01%';
    if (Math.abs(percent - 100) < 1e-9) return '100%';
    if (percent > 99.9 && percent < 100) return '99.9%';
    return `${percent.toFixed(percent < 0.995 ? 2 : 1)}%`;
}

/**
 * @param {number} change
 * @param {number} whole
 */
export function formatChange(change, whole) {
    const share = formatShare(Math.abs(change), whole);
    return share === '0%' || share.startsWith('<') ? '0%' : `${change < 0 ? '−' : '+'}${share}`;
}

/**
 * A time since the recording's start, with the digits that tell apart times a step from each other.
 * @param {number} timeNs
 * @param {number} stepNs
 */
export function formatOffset(timeNs, stepNs) {
    const decimals = Math.max(0, Math.min(6, Math.ceil(9 - Math.log10(stepNs) - 1e-9)));
    const seconds = Number((timeNs / 1e9).toFixed(decimals));
    if (seconds < 60) return `${seconds.toFixed(decimals)} s`;
    const minutes = Math.floor(seconds / 60);
    const rest = (seconds % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, '0');
    if (minutes < 60) return `${minutes}:${rest}`;
    return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}:${rest}`;
}
