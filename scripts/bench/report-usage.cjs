// Loaded before a measured process: writes its peak memory and its CPU time to descriptor 3.
const { existsSync, readFileSync, writeSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

if (isMainThread) {
  process.on('exit', () => {
    const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
    // On Linux a child's maxRSS starts from its parent's, so the kernel's own figure is read there.
    const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
    const kibibytes = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? maxRSS);
    writeSync(3, JSON.stringify({ megabytes: (kibibytes * 1024) / 1e6, cpu: (userCPUTime + systemCPUTime) / 1000 }));
  });
}
