import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { open, pageOf } from './browser.js';

/** Self and total of each method, in nanoseconds, counted from the collapsed stacks. */
function weightsOf(recording) {
    const command = ['convert', recording, '--format', 'collapsed', '--total'];
    const lines = execFileSync(process.env.SAMPLER, command, {
        encoding: 'utf8',
        maxBuffer: Infinity,
    });
    const methods = new Map();
    for (const [, stack, weight] of lines.matchAll(/^(.*) (\d+)$/gm)) {
        const frames = stack.split(';');
        for (const name of new Set(frames)) {
            const [self, total] = methods.get(name) ?? [0, 0];
            methods.set(name, [
                self + (name === frames.at(-1) ? Number(weight) : 0),
                total + Number(weight),
            ]);
        }
    }
    return methods;
}

test('the page of a real javac agrees with its collapsed stacks', async () => {
    const expected = weightsOf(process.env.JAVAC_RECORDING);
    const whole = [...expected.values()].reduce((sum, [self]) => sum + self, 0);
    const page = await open(pageOf('convert', process.env.JAVAC_RECORDING));
    for (const control of ['#threads', '#threads', '#methods .head >> text=Total']) {
        await page.click(control);
        await page.fill('#search', 'com.sun.tools.javac.');
        const shown = await page.$$eval('#methods .body .row', (all) =>
            all.map((row) => [
                row.querySelector('.name').title,
                ...[...row.querySelectorAll('.bar')].map((bar) =>
                    parseFloat(bar.innerText.replace('<', '')),
                ),
            ]),
        );
        assert.ok(shown.length >= 10);
        for (const [name, ...percents] of shown)
            percents.forEach((percent, i) =>
                assert.ok(
                    Math.abs(percent - (100 * expected.get(name)[i]) / whole) < 0.06,
                    `${name}: ${percents}`,
                ),
            );
    }
});
