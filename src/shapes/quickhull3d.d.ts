// The package's entry does not load in plain Node. This file of it is self-contained, but has no types of its own.
declare module 'quickhull3d/dist/quickhull3d.js' {
  export { default } from 'quickhull3d';
}
