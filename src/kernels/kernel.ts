import { tgpu, d, type TgpuFn } from 'typegpu';

/** Work to do for each index of a range. The argument is a number that the step chooses for the whole range. */
export interface Kernel {
  readonly lanes: 1 | 4;
  readonly fn: TgpuFn;
}

type Body = (index: number, argument: number) => void;

/** For regular arithmetic: the CPU runs four indices at a time in SIMD lanes. */
export function wideKernel(body: Body): Kernel {
  return { lanes: 4, fn: tgpu.fn([d.u32, d.u32])(body) as TgpuFn };
}

/** For code that branches or chases indices: the CPU runs one index at a time. */
export function kernel(body: Body): Kernel {
  return { ...wideKernel(body), lanes: 1 };
}
