import { fileURLToPath } from 'node:url';
import { kernelPlugin } from '../scripts/kernel-plugin.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
// A page gets threads only if it is cross-origin isolated.
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export default {
  root: here('.'),
  base: './',
  plugins: [{ ...kernelPlugin(), enforce: 'pre' }],
  resolve: { alias: { 'scree/three': here('../src/three/index.ts'), scree: here('../src/index.ts') } },
  server: { headers },
  preview: { headers },
  build: { chunkSizeWarningLimit: 3000 },
};
