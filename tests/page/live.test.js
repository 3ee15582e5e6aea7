import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { click, hover, open, pageOf, text } from './browser.js';
import { SECOND, cpu, record, shopEvents, stack } from './recordings.js';

function livePage(name, events) {
    const page = readFileSync(
        new URL(pageOf('convert', record(name, 10 * SECOND, events))),
        'utf8',
    );
    return page.replace('"refresh_ms":0', '"refresh_ms":50');
}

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
