import assert from 'node:assert/strict';
import { test } from 'node:test';
import { colourAt, hover, isGrey, open, pageOf, rows, text } from './browser.js';
import { MS, SECOND, cpu, record, stack } from './recordings.js';

/** Each leaf is sampled evenly through the run. */
function run(name, seconds, countsPerSecond) {
    const events = Object.entries(countsPerSecond).flatMap(([leaf, count]) =>
        cpu({
            count: count * seconds,
            step: MS,
            every: SECOND / count,
            thread: leaf,
            frames: stack(`Main.main ${leaf}`),
        }),
    );
    return record(name, seconds * SECOND, events, MS);
}

const changed = pageOf(
    'diff',
    run('before', 5, { 'Cart.total': 600, 'Tax.rate': 300, 'Old.gone': 100 }),
    run('after', 10, { 'Cart.total': 603, 'Tax.rate': 450 }),
);

test('a difference is red or blue beyond noise, and grey within it', async () => {
    const page = await open(changed);
    assert.match(await hover(page, 0, 0.5), /^CPU · \+5.3% for the same duration/);
    assert.equal(
        await hover(page, 2, 0.2),
        'com.acme.Cart.total Before 60.0% After 60.3% Change +0.30% Within sampling noise',
    );
    assert.ok(isGrey(await colourAt(page, 2, 0.2)));
    const [slower, gone] = [await colourAt(page, 2, 0.8), await colourAt(page, 2, 0.98)];
    assert.ok(
        slower[0] > slower[2] + 50 && gone[2] > gone[0] + 50,
        `${slower} is red and ${gone} is blue`,
    );
});

test('the table of a difference puts real changes first', async () => {
    const page = await open(changed);
    assert.deepEqual((await rows(page)).slice(0, 3), [
        '+15.0% 30.0% 45.0% rate Tax com.acme',
        '−10.0% 10.0% 0% gone Old com.acme',
        '+0.30% 60.0% 60.3% total Cart com.acme',
    ]);
    assert.match(await text(page, '#trust'), /^5,000 → 10,530 samples/);
    await page.fill('#search', 'Tax');
    assert.equal(await text(page, '#matched'), '30.0% → 45.0% matched · 1 method');
});
