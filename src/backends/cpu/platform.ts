import { drain, serve, type Briefing } from './crew.ts';

/** Node's modules, asked for in a way that bundlers leave alone. */
const builtin = globalThis.process?.getBuiltinModule;

/** Threads that can share memory here. A page that is not cross-origin isolated has only its own. */
export function usableThreads(wanted: number | undefined, cap: number): number {
  if (!builtin && !globalThis.crossOriginIsolated) return 1;
  return wanted ?? Math.min(builtin ? builtin('node:os').availableParallelism() : navigator.hardwareConcurrency, cap);
}

/** A worker that fails to start costs only speed, as the others take its chunks. It ends when `serve` returns. */
export function startWorker(briefing: Briefing): void {
  const main = `(briefing) => (${serve})(briefing, ${drain})`;
  if (builtin) {
    const source = `(${main})(process.getBuiltinModule('node:worker_threads').workerData)`;
    new (builtin('node:worker_threads').Worker)(source, { eval: true, workerData: briefing, execArgv: [] })
      .on('error', (error) => process.emitWarning(error))
      .unref();
  } else {
    const source = `onmessage = ({ data }) => { (${main})(data); close(); }`;
    const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    new Worker(url).postMessage(briefing, []);
    URL.revokeObjectURL(url);
  }
}
