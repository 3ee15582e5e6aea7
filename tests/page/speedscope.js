/** @file Opens each file given in speedscope, and prints the text of its table view as one line. */

import { launchChromium } from './chromium.js';

const application = new URL(
    '../../node_modules/speedscope/dist/release/index.html',
    import.meta.url,
);
const browser = await launchChromium();
try {
    for (const file of process.argv.slice(2)) {
        const page = await browser.newPage();
        await page.goto(application.href);
        await page.setInputFiles('input[type=file]', file);
        await page.getByText('Sandwich').click();
        await page.getByText('shop.Cart.add').first().waitFor();
        console.log((await page.innerText('body')).replace(/\s+/g, ' '));
    }
} finally {
    await browser.close();
}
