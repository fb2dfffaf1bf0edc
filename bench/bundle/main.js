import { CONTESTANTS } from '../contestants.ts';

CONTESTANTS.set('shallot', {
  title: 'Shallot, AVBD',
  role: 'rival',
  async load() {
    const { create, globals } = await import('webgpu');
    // It expects a browser's globals.
    Object.assign(globalThis, globals);
    globalThis.navigator ??= {};
    globalThis.navigator.gpu ??= create([]);
    return { engine: (await import('./shallot.js')).shallot, batch: 10 };
  },
});

await import('../main.ts');
