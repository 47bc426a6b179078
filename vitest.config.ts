import { defineConfig } from 'vitest/config';

/** Vite runs only the test files and the set-up, with what that needs. Node loads the rest: see typescript-hooks.js. */
const LOADED_BY_NODE = [/(?<!\.test|-setup|scripts\/kernel)\.tsx?$/, /\.js$/];

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/file-setup.ts',
    server: { deps: { external: LOADED_BY_NODE } },
    // Vite does not see what those modules import.
    forceRerunTriggers: ['**/{src,scripts}/**', '**/test/**/!(*.test).ts', '**/{package.json,vitest.config.ts}'],
    // By default one core is left to vitest itself, which has little to do: that is half of a CI machine.
    maxWorkers: '100%',
    // A worker loads src/ once, not for each file. So a test puts back what it changes, and cannot use vi.mock.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
