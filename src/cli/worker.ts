import { spellOptions } from '../diagnostics/option-names.js';
import { serveJobs } from '../host/workers.js';
import { SAVE } from '../tools/batch/save.js';
import { CHECK_AGAINST } from '../tools/check/against-job.js';
import { CHECK } from '../tools/check/check.js';
import { asFlag } from './flag-names.js';

// The entry point of a worker thread.
spellOptions(asFlag);
serveJobs([SAVE, CHECK, CHECK_AGAINST]);
