import typegpu from 'unplugin-typegpu/rolldown';

/** Lets TypeGPU read the source of `'use gpu'` functions, in the files that have them. */
export const kernelPlugin = () => typegpu({ include: /src[\\/]kernels[\\/]|kernels\.(test\.js|ts)$/ });
