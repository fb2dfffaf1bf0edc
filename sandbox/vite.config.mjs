import { fileURLToPath } from 'node:url';
import { kernelPlugin } from '../scripts/kernel-plugin.mjs';
import { ISOLATION } from '../scripts/isolation.ts';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export default {
  root: here('.'),
  base: './',
  plugins: [{ ...kernelPlugin(), enforce: 'pre' }],
  resolve: {
    alias: {
      ...Object.fromEntries(
        ['three', 'gltf', 'decompose'].map((name) => [`scree/${name}`, here(`../src/${name}/index.ts`)]),
      ),
      scree: here('../src/index.ts'),
    },
  },
  server: { headers: ISOLATION },
  preview: { headers: ISOLATION },
  build: { chunkSizeWarningLimit: 3000, rolldownOptions: { input: [here('index.html'), here('bench.html')] } },
};
