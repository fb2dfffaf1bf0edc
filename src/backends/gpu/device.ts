/** Dawn stops when this is collected, so it is held for as long as its devices may live. */
let dawn: Promise<GPU | undefined> | undefined;
let shared: Promise<GPUDevice | undefined> | undefined;

async function loadDawn(): Promise<GPU | undefined> {
  const name = 'webgpu';
  const loaded = await import(/* @vite-ignore */ /* webpackIgnore: true */ name).catch(() => undefined);
  return loaded?.create(['disable-dawn-features=timestamp_quantization']);
}

async function findAdapter(): Promise<GPUAdapter | null | undefined> {
  const gpu =
    globalThis.navigator?.gpu ?? (globalThis.process?.versions?.node ? await (dawn ??= loadDawn()) : undefined);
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

/** One device serves every world that brings none, so that they share compiled pipelines. */
export async function ownDevice(needsHardware: boolean): Promise<GPUDevice | undefined> {
  const adapter = await findAdapter();
  if (!adapter || (needsHardware && adapter.info.isFallbackAdapter)) return undefined;
  return (shared ??= openDevice(adapter));
}
