/** Dawn stops when this is collected, so it is held for as long as its devices may live. */
let dawn: Promise<GPU | undefined> | undefined;
let shared: Promise<GPUDevice | undefined> | undefined;

/** The package's name is a parameter, as a bundler would put a constant in its place, and the next would look for it. */
async function loadDawn(name: string): Promise<GPU | undefined> {
  const loaded = await import(/* @vite-ignore */ /* webpackIgnore: true */ name).catch(() => undefined);
  return loaded?.create(['disable-dawn-features=timestamp_quantization']);
}

async function findAdapter(): Promise<GPUAdapter | null | undefined> {
  const gpu =
    globalThis.navigator?.gpu ?? (globalThis.process?.versions?.node ? await (dawn ??= loadDawn('webgpu')) : undefined);
  return gpu?.requestAdapter({ powerPreference: 'high-performance' });
}

async function openDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const device = await adapter.requestDevice({
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
    requiredFeatures: adapter.features.has('timestamp-query') ? ['timestamp-query'] : [],
  });
  void device.lost.then(() => (shared = undefined));
  return device;
}

/** Asking Dawn takes a tenth of a second and prints warnings, which a Linux server with no GPU device is spared. */
function surelyHasNoGpu(): boolean {
  const fs = globalThis.process?.getBuiltinModule?.('node:fs');
  return (
    fs !== undefined && process.platform === 'linux' && !['/dev/dri', '/dev/nvidiactl', '/dev/dxg'].some(fs.existsSync)
  );
}

/** One device serves every world that brings none, so that they share compiled pipelines. */
export async function ownDevice(needsHardware: boolean): Promise<GPUDevice | undefined> {
  if (needsHardware && surelyHasNoGpu()) return undefined;
  const adapter = await findAdapter();
  if (!adapter || (needsHardware && adapter.info.isFallbackAdapter)) return undefined;
  return (shared ??= openDevice(adapter));
}
