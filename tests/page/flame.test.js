import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { addressOf, click, colourAt, hover, open, pageOf, rows, text } from './browser.js';
import { KIND, SECOND, cpu, record, shopEvents, stack } from './recordings.js';

const recording = record('flame', 10 * SECOND, shopEvents());
const shop = pageOf('convert', recording);

test('the header says what was recorded and how far to trust it', async () => {
    const page = await open(shop);
    assert.equal(await text(page, '#title'), 'com.acme.Main');
    assert.match(
        await text(page, '#about'),
        /^10.0 s · JDK 21.0.2 · pid 4211 on web-1 · Nov 1\d, 2023/,
    );
    assert.equal(
        await text(page, '#trust'),
        '990 samples 0% lost 3.0% partial 1.0% unsampled 1.5% cost',
    );
    assert.equal(await text(page, '#trust .warning'), '3.0% partial');
    assert.equal(await text(page, '#legend'), 'Interpreted C2 JVM Not code');
});

test('the header says when the command line left samples out', async () => {
    const page = await open(pageOf('convert', recording, '--thread', 'worker-1'));
    assert.match(await text(page, '#about'), /^Selected samples only · 10.0 s/);
    assert.match(await hover(page, 0, 0.5), /^CPU · 4.90 s/);
});

test('boxes are as wide as they weigh, and coloured by kind', async () => {
    const page = await open(shop);
    assert.match(await hover(page, 0, 0.99), /^CPU · 10.0 s/);
    assert.equal(
        await hover(page, 2, 0.485),
        'com.acme.Shop.checkout Total 4.90 s 49.0% Self 0 0% C2',
    );
    assert.match(await hover(page, 2, 0.495), /^com.acme.Shop.search Total 4.00 s 40.0%/);
    assert.match(
        await hover(page, 3, 0.1),
        /^com.acme.Cart.total .* C2 80.0% · Interpreted 20.0%$/,
    );
    assert.equal(await hover(page, 2, 0.92), '');
    const [java, jvm] = [await colourAt(page, 1, 0.5), await colourAt(page, 1, 0.92)];
    assert.ok(
        java[1] > java[0] + 30 && jvm[0] > jvm[2] + 30,
        `${java} is green and ${jvm} is yellow`,
    );
});

test('a click zooms, and the address, Back and the root keep or undo that', async () => {
    const page = await open(shop);
    await click(page, 2, 0.6);
    const zoomed = /^com.acme.Tax.rate Total 1.20 s 12.0% .* Of the zoomed box 30.0%/;
    assert.match(await hover(page, 3, 0.95), zoomed);
    assert.match(await hover(await open(await addressOf(page)), 3, 0.95), zoomed);
    await click(page, 0, 0.5);
    assert.equal(await hover(page, 3, 0.95), '');
    await page.goBack();
    await page.waitForSelector('#unzoom');
    assert.match(await hover(page, 3, 0.95), zoomed);
});

test('search counts a sample once, by text or by regular expression', async () => {
    const page = await open(shop);
    const unmarked = await colourAt(page, 3, 0.6);
    const search = async (words) => {
        await page.fill('#search', words);
        return text(page, '#matched');
    };
    assert.equal(await search('WALK'), '31.0% matched · 3.10 s · 2 methods');
    assert.notDeepEqual(await colourAt(page, 3, 0.6), unmarked);
    assert.equal(await search('checkout|rate$'), '61.0% matched · 6.10 s · 2 methods');
    assert.equal((await rows(page)).length, 2);
    assert.equal(await search('[unsampled]'), '1.0% matched · 100 ms · 1 method');
    assert.equal(await search('(*'), '0% matched · 0 · 0 methods');
});

test('stacks can be reversed, and split by thread', async () => {
    const page = await open(pageOf('convert', recording, '--reverse'));
    assert.match(await hover(page, 1, 0.1), /^com.acme.Tax.rate Total 3.10 s/);
    assert.match(await hover(page, 2, 0.25), /^com.acme.Shop.search Total 1.20 s/);
    await page.click('#reverse');
    await page.click('#threads');
    assert.match(await hover(page, 1, 0.6), /^\[worker-2\] Total 4.00 s/);
    assert.match(await hover(page, 4, 0.85), /^com.acme.Tax.rate Total 1.20 s/);
});

test('keys move, zoom, search and switch the theme', async () => {
    const page = await open(shop);
    const press = async (...keys) => {
        for (const key of keys) await page.keyboard.press(key);
    };
    await press('ArrowDown', 'ArrowDown', 'ArrowRight');
    assert.match(await text(page, '#tooltip'), /^com.acme.Shop.search/);
    await press('Enter');
    assert.match(await text(page, '#details h2'), /^search Shop/);
    await press('Escape', '/', 'T', 'a', 'x', 'Enter');
    assert.match(await text(page, '#tooltip'), /^com.acme.Tax.rate Total 1.90 s/);
    await press('n');
    assert.match(await text(page, '#tooltip'), /^com.acme.Tax.rate Total 1.20 s/);
    await press('Escape');
    assert.equal(await page.inputValue('#search'), '');
    const light = await colourAt(page, 1, 0.5);
    await press('d');
    assert.ok((await colourAt(page, 1, 0.5))[1] < light[1] - 60);
    await press('?');
    assert.ok(await page.isVisible('#keys'));
});

test('the theme follows the system', async () => {
    const page = await open(shop);
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.waitForSelector('html[data-theme=dark]');
});

test('the root stays in view over a very deep stack, and only what is in view is drawn', async () => {
    const frames = stack(Array.from({ length: 20000 }, (_, i) => `Deep.level${i}`).join(' '));
    const page = await open(pageOf('convert', record('deep', SECOND, cpu({ count: 1, frames }))));
    assert.ok(await page.$eval('#flame-canvas', ({ height }) => height < 720));
    assert.ok((await rows(page)).length < 40);
    await page.fill('#search', 'level15000');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Enter');
    assert.match(await hover(page, 3, 0.5), /^com.acme.Deep.level15000 /);
    assert.match(await hover(page, 0, 0.5), /^CPU/);
});

test('names stay text', async () => {
    const names = [
        '</script><script>alert(1)</script>',
        '<!--<script>',
        '<img src=x onerror=alert(2)>',
        'a;b\nc\\"d&amp;',
        '注文😀\u2028',
        '__proto__',
    ];
    const events = names.flatMap((name, i) =>
        cpu({
            count: 10 - i,
            thread: name,
            labels: { key: name },
            frames: [['', name, 0, KIND.jvm]],
        }),
    );
    const page = await open(
        pageOf('convert', record('names', SECOND, [...events, ['notice', 0, '', {}, names[0]]])),
    );
    const values = (menu) =>
        page.$$eval(`${menu} option`, (options) => options.slice(1).map(({ value }) => value));
    assert.deepEqual(
        await page.$$eval('#methods .own', (all) => all.map((own) => own.textContent)),
        names,
    );
    assert.deepEqual(await values('#thread-menu'), names);
    assert.deepEqual(
        await values('#label-menu'),
        names.map((name) => `key=${name}`),
    );
    assert.equal(await text(page, '#notices'), names[0]);
    await page.selectOption('#thread-menu', names[3]);
    await click(page, 1, 0.5);
    await page.waitForSelector('#details .own');
    const reopened = await open(await addressOf(page));
    assert.equal(await reopened.textContent('#details .own'), names[3]);
    assert.match(await text(reopened, '#details .note'), /^Total 70.0 ms \(100%\)/);
});

test('collapsed stacks give a page without a timeline', async () => {
    writeFileSync('stacks.collapsed', 'Main.main;Main.work 30\nMain.main 10\n');
    const page = await open(pageOf('convert', 'stacks.collapsed'));
    assert.match(await hover(page, 2, 0.5), /^Main.work Total 30 75.0%/);
    assert.ok(await page.isHidden('#timeline'));
});

test('no samples, a senseless address and a cut file each give a plain page', async () => {
    const empty = await open(pageOf('convert', record('empty', SECOND, [])));
    assert.equal(await text(empty, '#flame-empty'), 'There are no samples to show.');
    const senseless = await open(
        `${shop}#tab=x&view=x&zoom=!&method=x&sort=x&from=x&to=1e999&theme=x&call=%`,
    );
    assert.match(await hover(senseless, 0, 0.5), /^CPU · 10.0 s/);
    const whole = readFileSync(new URL(shop));
    for (const missing of [100, whole.length - whole.indexOf('id="data-0-samples"') - 100]) {
        writeFileSync(new URL(`${shop}.cut.html`), whole.subarray(0, -missing));
        const cut = await open(`${shop}.cut.html`, { mayFail: true });
        assert.equal(
            await text(cut, 'body'),
            'This profile cannot be shown: the file is cut short.',
        );
    }
});
