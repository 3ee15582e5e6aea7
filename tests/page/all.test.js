/** @file All the tests run in one process, so that they share one browser. */

import './calls.test.js';
import './custom.test.js';
import './diff.test.js';
import './flame.test.js';
import './live.test.js';
import './real.test.js';
import './selection.test.js';
