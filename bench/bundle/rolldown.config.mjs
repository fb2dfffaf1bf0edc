import typegpu from 'unplugin-typegpu/rolldown';
import { kernelPlugin } from '../../scripts/kernel-plugin.mjs';

// One file for a GPU host. It needs only Node and the `webgpu` package beside it. Shallot has its own, older TypeGPU.
export default {
  input: 'bench/bundle/main.js',
  platform: 'node',
  external: ['webgpu', 'vite', 'playwright-core', /^(rolldown|unplugin-typegpu|jolt-physics|@babylonjs)\b/],
  plugins: [kernelPlugin(), typegpu({ include: /shallot[\\/]src[\\/].*\.ts$/ })],
  output: { file: 'bench/out/bench.mjs', codeSplitting: false },
};
