import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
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
