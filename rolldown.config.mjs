import { kernelPlugin } from './scripts/kernel-plugin.mjs';

// `scree` itself has no imports left to resolve, so it loads from a plain module script as well as through a bundler.
export default {
  input: {
    index: 'src/index.ts',
    kernels: 'src/gameplay/index.ts',
    three: 'src/three/index.ts',
    cli: 'src/cli/main.ts',
  },
  platform: 'neutral',
  resolve: { mainFields: ['module', 'main'] },
  external: [/^node:/, 'typegpu', /^three(\/|$)/],
  plugins: [kernelPlugin()],
  output: { dir: 'dist', cleanDir: true, chunkFileNames: '[name].js' },
};
