import type { Backend } from '../backends/backend.ts';

const WORDS_AN_UPLOAD = 2 ** 20;

/** Writes words into a buffer that kernels use, in order with the jobs before and after. */
export function upload(backend: Backend, to: string, toWord: number, words: Uint32Array): void {
  backend.reserve('staging', Math.min(words.length, WORDS_AN_UPLOAD));
  for (let done = 0; done < words.length; done += WORDS_AN_UPLOAD) {
    const count = Math.min(words.length - done, WORDS_AN_UPLOAD);
    backend.run({
      uploads: { staging: new Uint8Array(words.buffer, words.byteOffset + 4 * done, 4 * count) },
      commands: [{ kind: 'move', words: count, from: 'staging', fromWord: 0, to, toWord: toWord + done }],
    });
  }
}
