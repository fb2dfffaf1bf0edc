/** Runs the same WGSL through Dawn and through our compiler. */
import { compile, CompileError, compileShader } from '../../src/compiler/index.ts';
import { testDevice } from './worlds.js';

const SCRATCH = 1024;
const FIRST_BUFFER = 8192;

/** `buffers` are Uint32Arrays, by binding. Runs `kernel` for the indices in a range, and returns their new contents. */
export function runCompiled(
  wgsl,
  buffers,
  { begin = 0, end, argument = 0, lanes, interleaved, prefetch, isShared = 0 },
) {
  const { wasm } = compile([{ name: 'kernel', wgsl, lanes, prefetch }], interleaved);
  const memory = new WebAssembly.Memory({ initial: 32, maximum: 65536, shared: true });
  const words = new Uint32Array(memory.buffer);
  let next = FIRST_BUFFER;
  buffers.forEach((buffer, binding) => {
    words[binding] = next;
    words.set(buffer, next / 4);
    next += buffer.byteLength;
  });
  new WebAssembly.Instance(new WebAssembly.Module(wasm), { env: { memory } }).exports.kernel(
    begin,
    end,
    argument,
    SCRATCH,
    isShared,
  );
  return buffers.map(({ length }, binding) =>
    Uint32Array.from(words.subarray(words[binding] / 4, words[binding] / 4 + length)),
  );
}

/** Why our compiler refuses a module, or `undefined` if it compiles to valid WebAssembly. */
export function compilerError(wgsl, name = 'kernel') {
  try {
    const { wasm } = compile([{ name, wgsl, lanes: 1 }]);
    if (!WebAssembly.validate(wasm)) throw new Error('The WebAssembly is not valid');
    return undefined;
  } catch (error) {
    if (error instanceof CompileError) return error.message;
    throw new Error(`The compiler crashed on:\n${wgsl.slice(-1500)}`, { cause: error });
  }
}

/** Why Dawn refuses a module, or `undefined` if it does not. */
export async function dawnError(device, code) {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code: `diagnostic(off, chromium.unreachable_code); ${code}` });
  const [{ messages }, failure] = await Promise.all([module.getCompilationInfo(), device.popErrorScope()]);
  const error = [...messages].find(({ type }) => type === 'error');
  return error ? `line ${error.lineNum}: ${error.message}` : failure?.message;
}

/** As `runOnDawn`, with the shader that our compiler makes of the WGSL. */
export function runRewritten(wgsl, buffers, { interleaved, ...range }) {
  return runOnDawn(compileShader({ name: 'kernel', wgsl }, interleaved), buffers, range);
}

export async function runOnDawn(wgsl, buffers, { begin = 0, end, argument = 0 }) {
  const device = await testDevice();
  const code = `${wgsl}
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { kernel(id.x + ${begin}, ${argument}); }`;
  const typeOf = (binding) => (wgsl.includes(`(${binding}) var<storage,read>`) ? 'read-only-storage' : 'storage');
  const layout = device.createBindGroupLayout({
    entries: buffers.map((_, binding) => ({ binding, visibility: 4, buffer: { type: typeOf(binding) } })),
  });
  const pipeline = await device.createComputePipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ code }) },
  });
  const stored = buffers.map((buffer) => device.createBuffer({ size: buffer.byteLength, usage: 0x8c }));
  const copies = buffers.map((buffer) => device.createBuffer({ size: buffer.byteLength, usage: 0x9 }));
  buffers.forEach((buffer, at) => device.queue.writeBuffer(stored[at], 0, buffer));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(
    0,
    device.createBindGroup({ layout, entries: stored.map((buffer, binding) => ({ binding, resource: { buffer } })) }),
  );
  pass.dispatchWorkgroups(end - begin);
  pass.end();
  stored.forEach((buffer, at) => encoder.copyBufferToBuffer(buffer, 0, copies[at], 0, buffer.size));
  device.queue.submit([encoder.finish()]);
  await Promise.all(copies.map((copy) => copy.mapAsync(1)));
  return copies.map((copy) => new Uint32Array(copy.getMappedRange().slice(0)));
}
