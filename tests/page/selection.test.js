import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findIdleThreads } from '../../src/output/page/selection.js';
import { addressOf, drag, hover, open, pageOf, rows, text } from './browser.js';
import { MS, SECOND, record, shopEvents, stack } from './recordings.js';

const parked = stack('Worker.run Queue.take');
const shop = pageOf(
    'convert',
    record('selection', 10 * SECOND, [
        ...shopEvents(),
        ['wall', 0, 'worker-1', {}, stack('Worker.run Shop.checkout'), 4 * SECOND, 'running'],
        ['wall', 4 * SECOND, 'worker-1', {}, parked, 6 * SECOND, 'waiting'],
        ['wall', 0, 'worker-2', {}, stack('Worker.run Shop.search'), 10 * SECOND, 'blocked'],
        ['wall', 0, 'spare-1', {}, stack('Worker.run Worker.start'), 200 * MS, 'running'],
        ...[1, 2, 3].map((n) => ['wall', 0, `spare-${n}`, {}, parked, 10 * SECOND, 'waiting']),
        [
            'alloc',
            SECOND,
            'worker-1',
            {},
            stack('Worker.run Cart.add'),
            3 * 2 ** 20,
            10,
            'java.lang.String',
        ],
        ['alloc', SECOND, 'worker-1', {}, stack('Worker.run Cart.add'), 2 ** 20, 10, 'byte[]'],
        [
            'lock',
            SECOND,
            'worker-2',
            {},
            stack('Worker.run Shop.search'),
            250 * MS,
            'com.acme.Stock',
            'worker-1',
            stack('Worker.run Stock.refill'),
        ],
    ]),
);

test('the table sorts by self, total and name, and counts recursion once', async () => {
    const page = await open(shop);
    assert.deepEqual((await rows(page)).slice(0, 3), [
        '31.0% 31.0% rate Tax com.acme',
        '30.0% 30.0% total Cart com.acme',
        '28.0% 28.0% walk Index com.acme',
    ]);
    await page.click('#methods .head >> text=Total');
    assert.equal((await rows(page))[0], '0% 89.0% run Worker com.acme');
    await page.click('#methods .head >> text=Total');
    assert.equal((await rows(page))[0], '1.0% 1.0% [unsampled]');
    await page.click('#view-table');
    await page.click('#methods .head >> text=Method');
    assert.equal((await rows(page)).at(-1), '0 0% 8.90 s 89.0% run Worker com.acme');
});

test('a chosen method shows its callers, callees and hot lines', async () => {
    const page = await open(shop);
    const section = (title) => text(page, `#details section[aria-label="${title}"]`);
    await page.click('#methods >> text=rate');
    assert.equal(
        await section('Callers'),
        'CALLERS 61.3% checkout Shop com.acme 38.7% search Shop com.acme',
    );
    await page.click('#details >> text=checkout');
    assert.equal(
        await section('Callees'),
        'CALLEES 61.2% total Cart com.acme 38.8% rate Tax com.acme',
    );
    assert.equal(await section('Hot lines'), 'HOT LINES 61.2% Source.java:10 38.8% Source.java:11');
    await page.click('#methods >> text=total >> nth=1');
    await page.keyboard.press('ArrowDown');
    assert.equal(
        await section('Callers'),
        'CALLERS 100% search Shop com.acme 100% walk Index com.acme',
    );
});

test('dragging over the timeline selects a range, for the graph and the table', async () => {
    const page = await open(shop);
    await drag(page, 0.795, 0.495);
    assert.match(await hover(page, 0, 0.5), /^CPU · 2.80 s/);
    assert.equal((await rows(page))[0], '100% 100% walk Index com.acme');
    assert.match(await text(page, '#range-chip'), /^4.95 s to 7.95 s 3.00 s/);
    assert.match(await hover(await open(await addressOf(page)), 0, 0.5), /^CPU · 2.80 s/);
    await page.click('#range-chip button');
    assert.match(await hover(page, 0, 0.5), /^CPU · 10.0 s/);
    await page.focus('#timeline');
    for (const key of ['ArrowRight', 'ArrowRight', 'Shift+ArrowRight'])
        await page.keyboard.press(key);
    assert.match(await text(page, '#range-chip'), /^0.50 s to 1.50 s/);
});

test('the timeline tells the rate, the GC pause and the heap', async () => {
    const page = await open(shop);
    const { x, y, width } = await page.locator('#timeline').boundingBox();
    await page.mouse.move(x + 0.902 * width, y + 10);
    assert.match(
        await text(page, '#tooltip'),
        /CPU 3.00 cores GC pause 40.0 ms Heap in use 64.0 MiB$/,
    );
});

test('threads, pools and labels filter the samples', async () => {
    const page = await open(shop);
    assert.deepEqual(await page.locator('#label-menu option').allTextContents(), [
        'All labels',
        'endpoint=/pay (49.0%)',
        'endpoint=/search (40.0%)',
    ]);
    await page.selectOption('#thread-menu', 'worker-*');
    assert.match(await hover(page, 0, 0.5), /^CPU · 8.90 s/);
    await page.selectOption('#label-menu', 'endpoint=/search');
    assert.match(await hover(page, 0, 0.6), /^CPU · 4.00 s/);
    await page.selectOption('#thread-menu', 'worker-1');
    assert.ok(await page.isVisible('#flame-empty'));
});

test('the wall view folds idle threads, and cuts long waits at the ends of a range', async () => {
    const page = await open(`${shop}#tab=wall`);
    assert.equal(await text(page, '#idle'), '3 idle threads folded');
    assert.match(await hover(page, 0, 0.5), /^Wall · 20.0 s/);
    await page.click('#idle');
    assert.match(await hover(page, 0, 0.5), /^Wall · 50.2 s/);
    await page.selectOption('#state-menu', 'waiting');
    assert.match(await hover(page, 0, 0.6), /^Wall · 36.0 s/);
    const ranged = await open(`${shop}#tab=wall&from=3&to=5&thread=worker-1`);
    assert.deepEqual(
        (await rows(ranged)).map((row) => row.split(' ')[0]),
        ['50.0%', '50.0%', '0%'],
    );
});

test('a virtual thread is never idle', () => {
    const profile = {
        threadNames: ['pooled', 'request', 'busy'],
        threadKeys: ['7/21', '0/22', '8/23'],
        labels: [[['state', 'parked']], [['state', 'running']]],
    };
    const samples = { thread: [0, 1, 2], node: [1, 1, 1], labels: [0, 0, 1], weight: [5, 5, 5] };
    assert.deepEqual(findIdleThreads(profile, { samples }), [true, false, false]);
});

test('each event has a tab, in its own unit', async () => {
    const page = await open(shop);
    assert.equal(await text(page, '#tabs'), 'CPU Wall Allocations Locks Lock holders');
    await page.keyboard.press('3');
    assert.match(await hover(page, 3, 0.5), /^java.lang.String Total 3.00 MiB 75.0%/);
    assert.equal((await rows(page))[0], '100% 100% add Cart com.acme');
    await page.click('#tabs >> text=Lock holders');
    assert.match(await hover(page, 2, 0.5), /^com.acme.Stock.refill Total 250 ms/);
});
