import { defineConfig } from 'vitest/config';
import sandbox from './sandbox/vite.config.mjs';
import { kernelPlugin } from './scripts/kernel-plugin.mjs';

export default defineConfig(({ mode }) => ({
  plugins: [{ ...kernelPlugin(), enforce: 'pre' }],
  resolve: { alias: sandbox.resolve.alias },
  test: {
    include: [mode === 'long' ? 'test/long/*.js' : 'test/**/*.test.js'],
    execArgv: ['--expose-gc'],
    globalSetup: 'test/support/setup.js',
    // Files in one process share a device, and so compile each pipeline once.
    isolate: false,
    // A software GPU driver spins while it waits, which makes two workers on two cores slower than one.
    maxWorkers: 1,
    testTimeout: mode === 'long' ? 3_600_000 : 240_000,
    hookTimeout: 240_000,
  },
}));
