import { defineConfig } from 'vitest/config';
import { kernelPlugin } from './scripts/kernel-plugin.mjs';

export default defineConfig({
  plugins: [{ ...kernelPlugin(), enforce: 'pre' }],
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: 'test/support/setup.js',
    // Files in one process share a device, and so compile each pipeline once.
    isolate: false,
    // A software GPU driver spins while it waits, which makes two workers on two cores slower than one.
    maxWorkers: 1,
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
