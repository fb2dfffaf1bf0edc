import { kernelPlugin } from '../scripts/kernel-plugin.mjs';

// One file for a GPU host. It needs only Node and the `webgpu` package beside it.
export default {
  input: 'bench/main.ts',
  platform: 'node',
  external: ['webgpu'],
  plugins: [kernelPlugin()],
  output: { file: 'bench/out/bench.mjs', codeSplitting: false },
};
