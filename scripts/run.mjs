// Bundles a TypeScript file of this repository and runs it, as Node 20 cannot: node scripts/run.mjs FILE [ARGUMENTS]
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import { kernelPlugin } from './kernel-plugin.mjs';

const [entry] = process.argv.splice(2, 1);
const file = resolve('node_modules/.cache/scree', `${basename(entry, '.ts')}.mjs`);
await build({
  input: resolve(entry),
  platform: 'node',
  external: /^[\w@]/,
  plugins: [kernelPlugin()],
  output: { file, codeSplitting: false },
});
// TypeGPU gives its conversion warnings only in development.
process.env.NODE_ENV ??= 'development';
await import(pathToFileURL(file).href);
