import { d, tgpu, type TgpuFn } from 'typegpu';

/**
 * Makes a lock-free push on to one of many linked lists: it stores a link as the head, and gives the old head. TypeGPU has
 * no `atomicExchange`, so `head` is WGSL, in terms of the argument `list` and of `stages`.
 */
export function pushOn(head: string, stages: Record<string, object>): TgpuFn<(list: d.U32, link: d.U32) => d.U32> {
  return tgpu.fn([d.u32, d.u32], d.u32)(`(list, link) { return atomicExchange(&${head}, link); }`).$uses(stages);
}
