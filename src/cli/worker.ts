import { SAVE } from '../batch/save.js';
import { CHECK_AGAINST } from '../check/against.js';
import { CHECK } from '../check/check.js';
import { serveJobs } from '../node/workers.js';

// The entry point of a worker thread.
serveJobs([SAVE, CHECK, CHECK_AGAINST]);
