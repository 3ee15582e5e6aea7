/** @file page.js PAGE ROUNDS: prints how long each action takes until its result is on the screen. */

import { pathToFileURL } from 'node:url';
import { launchChromium } from '../../tests/page/chromium.js';

const [path, rounds] = process.argv.slice(2);

/** Runs in the page. From the last input, or from the start of loading, to the next frame. */
function untilPainted() {
    return new Promise((resolve) => {
        requestAnimationFrame(() =>
            setTimeout(() => resolve(performance.now() - (window.inputAt ?? 0))),
        );
    });
}

/** Runs in the page. */
function noteInputs() {
    for (const type of ['pointerup', 'keydown', 'wheel'])
        addEventListener(type, (event) => (window.inputAt = event.timeStamp), true);
}

async function useOnce(browser) {
    const page = await browser.newPage({ viewport: { width: 1366, height: 720 } });
    // A new tab keeps the browser busy for a while, whatever it is going to show.
    await page.waitForTimeout(1000);
    const timed = async (name, action) => {
        await action();
        console.log(`${name}\t${await page.evaluate(untilPainted)}`);
    };
    await timed('opening', () => page.goto(pathToFileURL(path).href));
    await page.evaluate(noteInputs);
    const flame = await page.locator('#flame').boundingBox();
    const timeline = await page.locator('#timeline').boundingBox();
    for (const [across, y] of [
        [0.1, 120],
        [0.3, 300],
        [0.5, 200],
        [0.5, 8],
    ])
        await timed(y > 8 ? 'zooming in' : 'zooming out', () =>
            page.mouse.click(flame.x + across * flame.width, flame.y + y),
        );
    await timed('scrolling', () => page.mouse.wheel(0, 400));
    await page.keyboard.press('/');
    for (const letter of 'visit')
        await timed('a letter of a search', () => page.keyboard.press(letter));
    await page.keyboard.press('Escape');
    await page.mouse.move(timeline.x + 0.2 * timeline.width, timeline.y + 10);
    await page.mouse.down();
    await page.mouse.move(timeline.x + 0.8 * timeline.width, timeline.y + 10);
    await timed('selecting a range', () => page.mouse.up());
    await timed('reversing', () => page.keyboard.press('r'));
    await page.close();
}

const browser = await launchChromium();
for (let round = 0; round < Number(rounds); round++) await useOnce(browser);
await browser.close();
