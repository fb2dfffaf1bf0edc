import { kernelPlugin } from './scripts/kernel-plugin.mjs';

// `scree` itself has no imports left to resolve, so it loads from a plain module script as well as through a bundler.
export default {
  input: {
    index: 'src/index.ts',
    kernels: 'src/gameplay/index.ts',
    three: 'src/three/index.ts',
    gltf: 'src/gltf/index.ts',
    decompose: 'src/decompose/index.ts',
    react: 'src/react/index.ts',
    cli: 'src/cli/main.ts',
  },
  platform: 'neutral',
  resolve: { mainFields: ['module', 'main'] },
  external: [
    /^node:/,
    'typegpu',
    /^(three|react|meshoptimizer)(\/|$)/,
    /^@(gltf-transform|react-three)\//,
    'draco3dgltf',
  ],
  plugins: [kernelPlugin()],
  output: { dir: 'dist', cleanDir: true, chunkFileNames: '[name].js' },
};
