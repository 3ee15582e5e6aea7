import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addressOf, colourAt, hover, isGrey, open, pageOf, rows, text } from './browser.js';
import { MS, SECOND, cpu, record, stack } from './recordings.js';

const CHECKOUT = 'com.acme.Shop.checkout';

/** 500 calls of 4 ms, and after every fiftieth a slow one, which spends most of its time in Tax.reload. */
function checkoutEvents() {
    const events = [];
    const work = (from, count, leaf, line = 1) =>
        events.push(
            ...cpu({
                count,
                from,
                step: MS,
                frames: stack(`Worker.run:${line} Shop.checkout ${leaf}`),
            }),
        );
    for (let i = 0, now = 0; i < 500; i++, now += 5 * MS) {
        work(now, 4, 'Cart.total', 2);
        events.push(['call_span', now, 'main', {}, 4 * MS, CHECKOUT]);
        if (i % 50) continue;
        const [start, slowMs] = [now + 5 * MS, 40 + i / 50];
        work(start, 4, 'Cart.total');
        work(start + 4 * MS, slowMs - 4, 'Tax.reload');
        events.push(
            ...cpu({
                count: 3,
                from: start,
                step: MS,
                thread: 'other',
                frames: stack('Worker.run Log.flush'),
            }),
            [
                'call',
                start,
                'main',
                {},
                slowMs * MS,
                stack('Worker.run Shop.checkout'),
                CHECKOUT,
                i === 450 ? 'java.io.IOException' : '',
                0,
            ],
            ['call_span', start, 'main', {}, slowMs * MS, CHECKOUT],
        );
        now += slowMs * MS;
    }
    return events;
}

/** Calls that all took the same time. */
function calls(path, count, eachMs, selfMs, threw = '') {
    const method = `com.acme.${path.split(' ').at(-1)}`;
    return [
        'calls',
        0,
        '',
        {},
        stack(path),
        method,
        threw,
        count,
        count * eachMs * MS,
        count * selfMs * MS,
        eachMs * MS,
        `${eachMs * MS}:${count}`,
    ];
}

const tree = [
    calls('Shop.checkout', 500, 4, 0),
    calls('Shop.checkout', 9, 40, 0),
    calls('Shop.checkout', 1, 40, 0, 'java.io.IOException'),
    calls('Shop.checkout Cart.total', 510, 4, 4),
    calls('Shop.checkout Tax.reload', 10, 36, 36),
];
const traced = pageOf('convert', record('calls', 3 * SECOND, [...checkoutEvents(), ...tree], MS));

test('the call tree shows counts, times and exceptions, and sorts, folds and searches', async () => {
    const page = await open(`${traced}#tab=calls`);
    const methods = async () =>
        (await rows(page, '#call-tree')).map((row) => row.match(/[a-z]+/)[0]);
    assert.match(
        (await rows(page, '#call-tree'))[0],
        /^▼ checkout Shop com.acme 510 2.40 s 0 [34].\d\d ms (39|40).\d ms (39|40).\d ms 40.0 ms 1 IOException$/,
    );
    assert.deepEqual(await methods(), ['checkout', 'total', 'reload']);
    await page.click('#call-tree .head >> text=Max');
    assert.deepEqual(await methods(), ['checkout', 'reload', 'total']);
    await page.click('#call-tree .twisty');
    assert.deepEqual(await methods(), ['checkout']);
    await page.focus('#call-tree');
    await page.keyboard.press('ArrowRight');
    await page.fill('#search', 'reload');
    assert.deepEqual(await methods(), ['checkout', 'reload']);
});

test('slow calls are set against normal ones', async () => {
    const page = await open(`${traced}#tab=slow`);
    assert.equal((await rows(page, '#slow-calls'))[0], '49.0 ms 2.651 s threw IOException main');
    assert.match(await hover(page, 0, 0.5), /^CPU during 10 slow calls \(445 ms in all\) · 445 ms/);
    assert.equal(
        await hover(page, 3, 0.5),
        'com.acme.Tax.reload Normal 0% Slow 91.0% Change +91.0% Beyond sampling noise',
    );
    const [red, green] = await colourAt(page, 3, 0.5);
    assert.ok(red > green + 50);
    // Slow and normal calls come from different lines, and are one box all the same.
    assert.match(await hover(page, 2, 0.5), /Normal 100% Slow 100% Change 0% Within/);
    assert.ok(isGrey(await colourAt(page, 2, 0.5)));
    assert.equal((await rows(page))[0], '+91.0% 0% 91.0% reload Tax com.acme');
});

test('slow calls that were not kept with their stacks count too', async () => {
    const events = checkoutEvents().filter(([type]) => type !== 'call');
    const page = await open(
        `${pageOf('convert', record('spans', 3 * SECOND, [...events, ...tree], MS))}#tab=slow`,
    );
    assert.match(await hover(page, 0, 0.5), /^CPU during 10 slow calls \(445 ms in all\)/);
});

test('a single slow call shows its own samples', async () => {
    const page = await open(`${traced}#tab=slow`);
    await page.click('#slow-calls >> text=45.0 ms');
    assert.match(await hover(page, 0, 0.5), /^CPU during one call of 45.0 ms · 45.0 ms/);
    assert.match(
        await hover(await open(await addressOf(page)), 3, 0.5),
        /^com.acme.Tax.reload Total 41.0 ms/,
    );
});

test('slow calls are listed even when nothing was sampled', async () => {
    const events = checkoutEvents().filter(([type]) => type !== 'cpu');
    const page = await open(
        `${pageOf('convert', record('unsampled', 3 * SECOND, [...events, ...tree]))}#tab=slow`,
    );
    assert.equal((await rows(page, '#slow-calls')).length, 10);
    assert.match(await text(page, '#tabs'), /Call tree Slow calls$/);
});
