/** @file Recordings with exact figures, made by tests/programs/write_recording.c. */

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

export const MS = 1e6;
export const SECOND = 1e9;
export const KIND = { interpreted: 1, c2: 3, jvm: 7, marker: 10 };
const [COUNT, DURATION, BYTES, INTEGER, BOOLEAN, TEXT, STACK] = [0, 1, 2, 3, 4, 6, 7];

const TYPES = [
    {
        name: 'wall',
        label: 'Wall',
        sampled: true,
        fields: [
            ['stack', STACK],
            ['wall_ns', DURATION],
            ['state', TEXT],
        ],
    },
    {
        name: 'alloc',
        label: 'Allocations',
        sampled: true,
        fields: [
            ['stack', STACK],
            ['bytes', BYTES],
            ['count', COUNT],
            ['class', TEXT],
        ],
    },
    {
        name: 'lock',
        label: 'Locks',
        sampled: true,
        fields: [
            ['stack', STACK],
            ['wait_ns', DURATION],
            ['class', TEXT],
            ['owner', TEXT],
            ['owner_stack', STACK],
        ],
    },
    {
        name: 'shop.Payment',
        label: 'Card payment',
        custom: true,
        fields: [
            ['duration_ns', DURATION],
            ['stack', STACK],
            ['card', TEXT],
            ['cents', INTEGER],
            ['size', BYTES],
            ['failed', BOOLEAN],
        ],
    },
    {
        name: 'gc',
        label: 'GC',
        fields: [
            ['duration_ns', DURATION],
            ['heap_used', BYTES],
        ],
    },
];

/** "Shop.pay:12" is line 12 of a compiled method of com.acme.Shop. Frames are parted by spaces. */
export function stack(text) {
    return text.split(' ').map((frame) => {
        const [, holder, name, line] = frame.match(/^(.*)\.([^.:]+):?(\d*)$/);
        return [`com.acme.${holder}`, name, Number(line), KIND.c2];
    });
}

/** Samples of CPU time, each weighing a step. */
export function cpu({
    count,
    from = 0,
    step = 10 * MS,
    every = step,
    thread = 'main',
    labels = {},
    frames,
}) {
    return Array.from({ length: count }, (_, i) => [
        'cpu',
        from + i * every,
        thread,
        labels,
        frames,
        step,
    ]);
}

/** Writes NAME.smp, and returns that path. */
export function record(name, durationNs, events, periodNs = 10 * MS) {
    const header = [
        [
            'process',
            0,
            '',
            {},
            4211,
            'web-1',
            'com.acme.Main',
            'OpenJDK 64-Bit Server VM',
            '21.0.2',
            8,
        ],
        ['setting', 0, '', {}, 'cpu.period', String(periodNs)],
    ];
    const input = JSON.stringify({
        duration_ns: durationNs,
        types: TYPES,
        events: [...header, ...events],
    });
    writeFileSync(
        `${name}.smp`,
        execFileSync(process.env.WRITE_RECORDING, { input, maxBuffer: Infinity }),
    );
    return `${name}.smp`;
}

/** Ten seconds of CPU time: worker-1 checks out in the first half, worker-2 searches in the second. */
export function shopEvents() {
    const paying = { thread: 'worker-1', labels: { endpoint: '/pay' } };
    const searching = { thread: 'worker-2', labels: { endpoint: '/search' } };
    const interpreted = stack('Worker.run:5 Shop.checkout:10 Cart.total:21');
    interpreted[2][3] = KIND.interpreted;
    return [
        ...cpu({
            ...paying,
            count: 240,
            frames: stack('Worker.run:5 Shop.checkout:10 Cart.total:20'),
        }),
        ...cpu({ ...paying, count: 60, from: 2400 * MS, frames: interpreted }),
        ...cpu({
            ...paying,
            count: 190,
            from: 3 * SECOND,
            frames: stack('Worker.run:5 Shop.checkout:11 Tax.rate:7'),
        }),
        ...cpu({
            ...searching,
            count: 280,
            from: 5100 * MS,
            frames: stack('Worker.run:6 Shop.search:30 Index.walk:1 Index.walk:1 Index.walk:2'),
        }),
        ...cpu({
            ...searching,
            count: 120,
            from: 8 * SECOND,
            frames: stack('Worker.run:6 Shop.search:31 Tax.rate:7'),
        }),
        ...cpu({
            count: 70,
            from: 9 * SECOND,
            thread: 'GC Thread#0',
            frames: [['', 'G1Collector::copy', 0, KIND.jvm]],
        }),
        ...cpu({
            count: 30,
            from: 9 * SECOND,
            frames: [['', '[unwalkable: stub]', 0, KIND.marker]],
        }),
        ['cpu', 9900 * MS, 'main', {}, [['', '[unsampled]', 0, KIND.marker]], 100 * MS],
        ['counter', 9900 * MS, '', {}, 'cost_ns', 150 * MS],
        ['counter', 9900 * MS, '', {}, 'process.cpu_ns', 10 * SECOND],
        ['gc', 9 * SECOND, '', {}, 40 * MS, 64 * 2 ** 20],
    ];
}
