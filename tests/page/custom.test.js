import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drag, hover, open, pageOf, rows, text } from './browser.js';
import { MS, SECOND, cpu, record, stack } from './recordings.js';

/** 100 payments of 4 ms, but every tenth fails after 40 ms, most of them spent in Bank.retry. */
function paymentEvents() {
    return Array.from({ length: 100 }, (_, i) => {
        const [from, failed] = [i * 50 * MS, i % 10 === 9];
        const work = (count, startMs, leaf) =>
            cpu({ count, from: from + startMs * MS, step: MS, frames: stack(`Shop.run ${leaf}`) });
        const fields = [failed ? '<i>amex' : 'visa', -i, 2048, Number(failed)];
        const at = stack(failed ? 'Shop.run Shop.refund' : 'Shop.run Shop.pay');
        return [
            ...work(4, 0, 'Card.check'),
            ...work(failed ? 36 : 0, 4, 'Bank.retry'),
            ...work(5, 45, 'Log.flush'),
            ['shop.Payment', from, 'main', {}, (failed ? 40 : 4) * MS, at, ...fields],
        ];
    }).flat();
}

const payments = record('payments', 5 * SECOND, paymentEvents(), MS);

test('a custom event has a tab, with its stacks by duration and its fields', async () => {
    const page = await open(pageOf('convert', payments));
    await page.click('#tabs >> text=Card payment');
    assert.match(await text(page, '#trust'), /^100 events 0% lost 0% partial/);
    assert.match(await hover(page, 0, 0.5), /^Card payment · 760 ms/);
    assert.match(await hover(page, 2, 0.2), /^com.acme.Shop.refund .*400 ms/);
    assert.equal(
        await text(page, '#slow-calls .head'),
        'Duration Start card cents size failed Thread',
    );
    assert.equal(
        (await rows(page, '#slow-calls'))[0],
        '40.0 ms 0.450 s <i>amex -9 2.00 KiB true main',
    );
    await page.click('#slow-calls .head >> text=cents');
    assert.match((await rows(page, '#slow-calls'))[2], / visa -2 /);
    await drag(page, 0.505, 0.525);
    assert.equal((await rows(page, '#slow-calls')).length, 2);
});

test('the samples during slow custom events are set against those during the others', async () => {
    const page = await open(`${pageOf('convert', payments)}#tab=slow&slower=p90`);
    assert.match(await hover(page, 0, 0.5), /^CPU during 10 slow calls \(400 ms in all\)/);
    assert.match(await hover(page, 2, 0.2), /^com.acme.Bank.retry Normal 0% Slow 90.0%/);
    await page.click('#tabs >> text=Card payment');
    await page.click('#slow-calls .body .row');
    assert.match(await hover(page, 0, 0.5), /^CPU during one call of 40.0 ms · 40.0 ms/);
});

test('the texts of a selected custom event are labels to filter by', async () => {
    const page = await open(pageOf('convert', payments, '--event', 'shop.Payment'));
    await page.selectOption('#label-menu', 'card=visa');
    assert.match(await hover(page, 0, 0.5), /^Card payment · 360 ms/);
    assert.match((await rows(page, '#slow-calls'))[0], /^4.00 ms .* visa /);
});
