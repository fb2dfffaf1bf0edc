import { gzipSync } from 'node:zlib';
import { build } from 'rolldown';

/** Prints what a page downloads of the built package, minified and gzipped, for each back end. */
export async function printDownload(): Promise<void> {
  const { output } = await build({ input: 'dist/index.js', write: false, output: { minify: true } });
  const sizes = output.map((chunk) => ({
    name: chunk.name!,
    bytes: 'code' in chunk ? gzipSync(chunk.code, { level: 9 }).length : 0,
  }));
  console.log('\ndownload, minified and gzipped');
  for (const [backend, other] of [
    ['CPU', 'gpu'],
    ['GPU', 'cpu'],
  ]) {
    const bytes = sizes.reduce((sum, size) => sum + (size.name.startsWith(other) ? 0 : size.bytes), 0);
    console.log(`  ${backend} ${Math.round(bytes / 1000)} kB`);
  }
}
