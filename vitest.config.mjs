import { defineConfig } from 'vitest/config';
import sandbox from './sandbox/vite.config.mjs';
import { kernelPlugin } from './scripts/kernel-plugin.mjs';

export default defineConfig({
  plugins: [{ ...kernelPlugin(), enforce: 'pre' }],
  resolve: { alias: sandbox.resolve.alias },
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
