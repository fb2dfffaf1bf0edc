import type { Plugin } from 'rolldown';

export function kernelPlugin(): Plugin;
