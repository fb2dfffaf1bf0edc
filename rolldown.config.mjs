// The package has no imports left to resolve, so it loads from a plain module script as well as through a bundler.
export default {
  input: { index: 'src/index.ts', cli: 'src/cli/main.ts' },
  platform: 'neutral',
  external: [/^node:/],
  output: { dir: 'dist', cleanDir: true, chunkFileNames: '[name].js' },
};
