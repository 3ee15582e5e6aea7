/**
 * @file Opens a trace in the engine of Chromium's own Performance panel, and prints each event of
 * each thread's track: the process, the thread, the depth, the name and the milliseconds.
 */

import { readFileSync } from 'node:fs';
import { launchChromium } from './chromium.js';

const browser = await launchChromium();
try {
    const page = await browser.newPage();
    await page.goto('devtools://devtools/bundled/devtools_app.html');
    const lines = await page.evaluate(
        async ([engine, text]) => {
            const { TraceModel } = await import(engine);
            const model = TraceModel.Model.createWithAllHandlers();
            await model.parse(JSON.parse(text).traceEvents);
            const parsed = model.parsedTrace();
            const { Meta, Renderer } = parsed.data ?? parsed;
            const found = [];
            for (const [pid, { threads }] of Renderer.processes) {
                const process = Meta.processNames.get(pid)?.args.name;
                for (const thread of threads.values()) {
                    for (const entry of thread.entries) {
                        const depth = Renderer.entryToNode.get(entry)?.depth;
                        const ms = (entry.dur ?? 0) / 1000;
                        found.push([process, thread.name, depth, entry.name, ms].join('|'));
                    }
                }
            }
            return found;
        },
        ['./models/trace/trace.js', readFileSync(process.argv[2], 'utf8')],
    );
    console.log(lines.join('\n'));
} finally {
    await browser.close();
}
