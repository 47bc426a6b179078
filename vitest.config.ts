import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These go first, so that no core idles at the end. On a fresh checkout vitest knows only the sizes of the files. */
const SLOW =
  /\/(page|standalone|notices|fuzz|rules|stored|examples|every-output|blender|gallery|report|action|false-pass|vitest)\.test\.ts$/;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isSlow = ({ moduleId }: TestSpecification) => Number(SLOW.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isSlow(b) - isSlow(a));
  }
}

const ROOT = fileURLToPath(new URL('.', import.meta.url)).replaceAll('\\', '/');

/** Vite runs only the test files and the set-up, with what that needs. Node loads the rest: see typescript-hooks.js. */
const LOADED_BY_NODE = [/(?<!\.test|-setup|scripts\/kernel)\.tsx?$/, /\.js$/];

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/file-setup.ts',
    server: { deps: { external: LOADED_BY_NODE } },
    // Vite does not see what those modules import, so a change to any of them reruns all.
    forceRerunTriggers: [`${ROOT}{src/**,scripts/**,test/**/!(*.test).ts,package.json,vitest.config.ts}`],
    // By default one core is left to vitest itself, which has little to do: that is half of a CI machine.
    maxWorkers: '100%',
    // A worker loads src/ once, not for each file. So a test puts back what it changes, and cannot use vi.mock.
    isolate: false,
    sequence: { sequencer: SlowFirst },
    // Every core has a worker, so helper threads only get in the collector's way.
    // Most code runs too briefly for it to be worth optimising in large pieces.
    execArgv: [
      '--single-threaded-gc',
      '--min-semi-space-size=32',
      '--max-semi-space-size=32',
      '--max-inlined-bytecode-size=60',
    ],
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
