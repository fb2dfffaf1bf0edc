import { onKey } from './page.ts';

/** The keys that are down, as a game takes them. `ahead` and `left` are from -1 to 1. */
export interface Keys {
  readonly ahead: number;
  readonly left: number;
  readonly space: number;
}

export function watchKeys(signal: AbortSignal): () => Keys {
  const held = new Set<string>();
  onKey((code, event) => {
    held.add(code);
    if (code === 'Space' || code.startsWith('Arrow')) event.preventDefault();
  }, signal);
  addEventListener('keyup', ({ code }) => held.delete(code), { signal });
  addEventListener('blur', () => held.clear(), { signal });
  const any = (...codes: string[]): number => Number(codes.some((code) => held.has(code)));
  return () => ({
    ahead: any('KeyW', 'ArrowUp') - any('KeyS', 'ArrowDown'),
    left: any('KeyA', 'ArrowLeft') - any('KeyD', 'ArrowRight'),
    space: any('Space'),
  });
}
