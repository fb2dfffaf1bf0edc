import typegpu from 'unplugin-typegpu/rolldown';
import { kernelPlugin } from '../../scripts/kernel-plugin.mjs';

const leaveOut = {
  name: 'leave out',
  load: (id) =>
    /bench[\\/](hosts[\\/]chromium|download|engines[\\/](havok|rapier|jolt))\.ts$/.test(id)
      ? "throw new Error('This is not in the bundle; run it from the checkout');"
      : null,
};

// One file for a GPU host. It needs only Node and the `webgpu` package beside it. Shallot has its own, older TypeGPU.
export default {
  input: 'bench/bundle/main.js',
  platform: 'node',
  resolve: { mainFields: ['module', 'main'] },
  // The package says that it has no side effects, which would drop the benchmark's main module.
  treeshake: false,
  external: ['webgpu'],
  plugins: [leaveOut, kernelPlugin(), typegpu({ include: /shallot[\\/]src[\\/].*\.ts$/ })],
  output: { file: 'bench/out/bench.mjs', codeSplitting: false },
};
