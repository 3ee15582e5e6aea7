/** @file Opens pages in headless Chromium, and reads them as a user would. */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, afterEach } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchChromium } from './chromium.js';

const ROW_HEIGHT = 18;
const browser = await launchChromium();
const context = await browser.newContext({
    viewport: { width: 1366, height: 720 },
    locale: 'en-US',
});
context.setDefaultTimeout(60000);
const faults = [];

afterEach(async () => {
    await Promise.all(context.pages().map((page) => page.close()));
    assert.deepEqual(faults.splice(0), []);
});
after(() => browser.close());

let pageCount = 0;

/** Runs a verb of sampler that writes a page, and returns the page's address. */
export function pageOf(...command) {
    const path = `page-${pageCount++}.html`;
    execFileSync(process.env.SAMPLER, [...command, '-o', path], { stdio: 'pipe' });
    return pathToFileURL(path).href;
}

/** The test fails if the page throws, logs an error, or asks for anything but itself. */
export async function open(address, { mayFail = false } = {}) {
    const page = await context.newPage();
    const fault = (message) => mayFail || faults.push(message);
    page.on('pageerror', (error) => fault(error.stack));
    page.on('console', (message) => message.type() === 'error' && fault(message.text()));
    page.on('dialog', (dialog) => faults.push(`a dialog opened: ${dialog.message()}`));
    page.on(
        'request',
        (request) => request.url() === address.split('#')[0] || faults.push(request.url()),
    );
    await page.goto(address);
    return page;
}

/** The page may put off writing its address; a later timer of its own fires after that one. */
export function addressOf(page) {
    return page.evaluate(() => new Promise((done) => setTimeout(() => done(location.href), 150)));
}

/** An element's text as it is shown, with each run of white space as one space. */
export async function text(page, selector) {
    return (await page.innerText(selector)).replace(/\s+/g, ' ').trim();
}

/** The rows of a table that are in view. */
export function rows(page, table = '#methods') {
    return page.$$eval(`${table} .body .row`, (all) =>
        all.map((row) => row.innerText.replace(/\s+/g, ' ').trim()),
    );
}

/** Moves the pointer to a row of the flame graph, a share of the way across, and reads the tooltip. */
export async function hover(page, row, across) {
    await page.evaluate(
        () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))),
    );
    const { x, y, width } = await page.locator('#flame-canvas').boundingBox();
    await page.mouse.move(x + across * width, y + (row + 0.5) * ROW_HEIGHT);
    return (await page.isVisible('#tooltip')) ? text(page, '#tooltip') : '';
}

export async function click(page, row, across) {
    await hover(page, row, across);
    await page.mouse.down();
    await page.mouse.up();
}

/** The red, green, blue and alpha of the flame graph, above the label of a box. */
export function colourAt(page, row, across) {
    return page.$eval(
        '#flame-canvas',
        (canvas, [x, y]) => [
            ...canvas.getContext('2d').getImageData(x * canvas.width, y, 1, 1).data,
        ],
        [across, row * ROW_HEIGHT + 1],
    );
}

export function isGrey([red, green, blue]) {
    return Math.max(red, green, blue) - Math.min(red, green, blue) < 12;
}

/** Drags over the timeline, between two shares of its width. */
export async function drag(page, from, to) {
    const { x, y, width } = await page.locator('#timeline').boundingBox();
    await page.mouse.move(x + from * width, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + to * width, y + 10);
    await page.mouse.up();
}
