// The package's `main` does not load as an ES module in Node, and this file of it has no types of its own.
declare module 'wgsl_reflect/wgsl_reflect.module.js' {
  export * from 'wgsl_reflect';
}
