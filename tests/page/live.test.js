import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { click, hover, open, pageOf, rows, text } from './browser.js';
import { SECOND, cpu, record, shopEvents, stack } from './recordings.js';

function livePage(name, events) {
    const page = readFileSync(
        new URL(pageOf('convert', record(name, 10 * SECOND, events))),
        'utf8',
    );
    return page.replace('"refresh_ms":0', '"refresh_ms":50');
}

/** Starts a process that ends with the test. */
function start(context, command, ...words) {
    const child = spawn(command, words, { stdio: ['ignore', 'ignore', 'pipe'] });
    context.after(() => child.kill('SIGKILL'));
    return child;
}

function addressOfServer({ stderr }) {
    let log = '';
    return new Promise((found, failed) => {
        stderr.on('end', () => failed(new Error(log)));
        stderr.on('data', (bytes) => {
            const [, address] = (log += bytes).match(/serving (\S+)\n/) ?? [];
            if (address) found(address);
        });
    });
}

test('the page of a real server comes when its JVM does, and follows it to its end', async (context) => {
    const name = `page-test-${process.pid}`;
    const options = ['--listen', '0', '--trace', 'Shop.checkout', '-i', '2ms'];
    const server = start(context, process.env.SAMPLER, 'serve', name, ...options);
    const page = await open(await addressOfServer(server), { mayFail: true });
    const thrown = [];
    page.on('pageerror', (error) => thrown.push(error.stack));
    assert.equal(await text(page, 'body'), 'the JVM is not running');

    const jvm = start(context, 'java', '-Xmn16m', `-Dsampler.name=${name}`, 'Market');
    await page.waitForSelector('#methods .row >> text=steps');
    assert.match(await text(page, '#about'), new RegExp(`pid ${jvm.pid} `));
    await page.waitForSelector('#tabs >> text=Call tree');
    await page.click('#tabs >> text=Card payment');
    await page.waitForSelector('#slow-calls .row >> text=amex');
    assert.match((await rows(page, '#slow-calls'))[0], / (visa|amex) \d+ (true|false) cashier$/);
    const counted = await page.textContent('#trust b');
    await page.waitForFunction(
        (before) => document.querySelector('#trust b').textContent !== before,
        counted,
    );
    assert.equal(await text(page, '[role=tab][aria-selected=true]'), 'Card payment');

    jvm.kill('SIGKILL');
    await page.waitForSelector('#live >> text=No JVM');
    assert.notDeepEqual(await rows(page, '#slow-calls'), []);
    assert.deepEqual(thrown, []);
});

test('a live page takes new data, keeps its view, and says when the server is gone', async (context) => {
    let served = livePage('earlier', shopEvents());
    const server = createServer((_, response) => {
        response
            .writeHead(served ? 200 : 503, { 'Content-Type': 'text/html', Connection: 'close' })
            .end(served);
    });
    context.after(() => server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const page = await open(`http://127.0.0.1:${server.address().port}/`, { mayFail: true });
    await click(page, 2, 0.6);
    await page.fill('#search', 'fresh');

    served = livePage('later', [
        ...cpu({ count: 900, frames: stack('Worker.run Shop.search New.fresh') }),
        ...shopEvents(),
    ]);
    await page.waitForSelector('#matched >> text=9.00 s');
    await page.click('#live');
    assert.equal(await text(page, '#live'), 'Paused');
    assert.match(await hover(page, 3, 0.1), /^com.acme.New.fresh .* Of the zoomed box 69.2%/);

    served = '';
    await page.click('#live');
    await page.waitForSelector('#live >> text=No JVM');
    server.close();
    await page.waitForSelector('#live >> text=No connection');
    assert.match(await hover(page, 0, 0.5), /^CPU · 19.0 s/);
});
