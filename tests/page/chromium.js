/** @file Starts the Chromium that $CHROMIUM names, or else the one on the PATH. */

import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

export function launchChromium() {
    const name = process.env.CHROMIUM ?? 'chromium';
    const executablePath = execFileSync('sh', ['-c', 'command -v "$0"', name], {
        encoding: 'utf8',
    }).trim();
    return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
