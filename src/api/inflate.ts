import { restoreRepeats } from './repeats.ts';

/** Bytes as the build ships them. A server's gzip takes back most of what base64 adds to bytes that are already deflated. */
export interface Deflated {
  readonly base64: string;
  /** Without its long repeats, and with them. */
  readonly inflatedLength: number;
  readonly length: number;
}

/** It uses no `Response` or `Blob`, which take Node longer to load than the work itself. */
export async function inflate({ base64, inflatedLength, length }: Deflated): Promise<Uint8Array<ArrayBuffer>> {
  const text = atob(base64);
  const deflated = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) deflated[at] = text.charCodeAt(at);
  const { readable, writable } = new DecompressionStream('deflate');
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  void writer.write(deflated).then(() => writer.close());
  const bytes = new Uint8Array(inflatedLength);
  for (let filled = 0; filled < bytes.length;) {
    const chunk = (await reader.read()).value!;
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return restoreRepeats(bytes, length);
}
