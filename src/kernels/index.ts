/** Every kernel. The build compiles each under the name that it has here. */
export { applyEdits } from './bodies/edits.ts';
export { advanceBodies, beginBodies, confineBodies, finishBodies, kickBodies } from './bodies/integrate.ts';
export { readBodies } from './bodies/read.ts';
export { countCells, fillCells } from './broadphase/grid.ts';
export { addPairs, allotPairs, countPairs, dropPairs } from './broadphase/pairs.ts';
export { fitVolumes } from './broadphase/volumes.ts';
export { resetCounters } from './counters.ts';
export { admitContacts, colourContacts, keyContacts, resetNodes } from './graph/colouring.ts';
export { classifyPairs } from './narrowphase/classify.ts';
export * from './narrowphase/refresh.ts';
export * from './queries/collide.ts';
export { reportContacts } from './queries/report.ts';
export { applyImpacts, findImpacts, resetRebounds } from './solver/impacts.ts';
export { prepareContacts, storeImpulses } from './solver/prepare.ts';
export * from './solver/sweeps.ts';
