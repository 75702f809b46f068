import { dirname } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    root: dirname(import.meta.dirname),
    include: ['test/**/*.test.{ts,tsx}'],
    setupFiles: ['test/support/seed.ts'],
    // Each file of the contract and e2e suites runs an Electron and several pi processes.
    // Only on Linux does each get a desktop of its own; elsewhere two would fight over the focus and the hotkey.
    maxWorkers: process.platform === 'linux' ? 2 : 1,
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
