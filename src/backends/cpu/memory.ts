/*
 * A shared WebAssembly memory reserves addresses for its whole maximum when it is created, and platforms differ in the
 * maximum that they allow. So a world starts with a small maximum, and moves to a new memory if it outgrows that.
 */

/** Bytes in a WebAssembly page. */
export const PAGE = 65536;
/** In pages: 1 MiB, 64 MiB and 4 GiB. */
const INITIAL_PAGES = 16;
const FIRST_MAXIMUM = 1024;
const LARGEST_MAXIMUM = 65536;

/** Words in the smallest page of an operating system. */
const SYSTEM_PAGE_WORDS = 1024;

/** A memory of `initial` pages with about the largest maximum, up to `limit`, that the platform allows. */
function allocate(initial: number, limit: number): WebAssembly.Memory | undefined {
  for (let maximum = limit; maximum >= initial; maximum = Math.max(Math.floor(0.75 * maximum), initial)) {
    try {
      return new WebAssembly.Memory({ initial, maximum, shared: true });
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      if (maximum === initial) break;
    }
  }
  return undefined;
}

function isZero(words: Int32Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (words[at] !== 0) return false;
  return true;
}

/*
 * A page takes no physical memory until it is written. So these two leave a page of zeros alone, and the room that a
 * buffer has never used stays free when the buffer moves.
 */

export function clearWords(words: Int32Array, start: number, end: number): void {
  for (let at = start; at < end; at += SYSTEM_PAGE_WORDS) {
    const stop = Math.min(at + SYSTEM_PAGE_WORDS, end);
    if (!isZero(words, at, stop)) words.fill(0, at, stop);
  }
}

/** To another memory, or up by `shift` words within one. */
export function copyWords(from: Int32Array, to: Int32Array, start: number, end: number, shift: number): void {
  for (let stop = end; stop > start; stop -= SYSTEM_PAGE_WORDS) {
    const at = Math.max(stop - SYSTEM_PAGE_WORDS, start);
    if (isZero(from, at, stop)) clearWords(to, at + shift, stop + shift);
    else if (from === to) to.copyWithin(at + shift, at, stop);
    else to.set(from.subarray(at, stop), at + shift);
  }
}

export function createMemory(): WebAssembly.Memory {
  const memory = allocate(INITIAL_PAGES, FIRST_MAXIMUM);
  if (!memory) throw new RangeError('This platform gives the CPU back end no memory for another world');
  return memory;
}

/** Grows a memory to `pages`, or else returns a copy of that size. Returns nothing if the platform refuses both. */
export function growMemory(memory: WebAssembly.Memory, pages: number): WebAssembly.Memory | undefined {
  if (pages > LARGEST_MAXIMUM) return undefined;
  try {
    memory.grow(pages - memory.buffer.byteLength / PAGE);
    return memory;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  const larger = allocate(pages, LARGEST_MAXIMUM);
  const words = new Int32Array(memory.buffer);
  if (larger) copyWords(words, new Int32Array(larger.buffer), 0, words.length, 0);
  return larger;
}
