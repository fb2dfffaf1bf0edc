/** Every kernel. The build compiles each under the name that it has here. */
export { applyEdits } from './features/edits/apply.ts';
export { takeFaults } from './core/bodies/faults.ts';
export { placeParts } from './core/bodies/frames.ts';
export {
  advanceBodies,
  beginBodies,
  findGyroscopes,
  finishBodies,
  integrateVelocities,
} from './dynamics/integrate/integrate.ts';
export { discardInactiveGrid } from './core/bodies/active-blocks.ts';
export { readBodies, readFlags, writePoses } from './features/edits/read.ts';
export { castFastBodies, findFastBodies, clampMotion } from './dynamics/ccd/clamp.ts';
export { sweepFastBodies } from './dynamics/ccd/sweep.ts';
export {
  countCells,
  fillCells,
  rankCells,
  saveInactiveGrid,
  reportFatBounds,
  clearGrid,
} from './collide/broadphase/grid.ts';
export { addPairs, countPairs, dropPairs } from './collide/broadphase/pairs.ts';
export { allocatePairs } from './collide/pairs/slots.ts';
export { updateFatBounds } from './collide/broadphase/bounds.ts';
export { addChildPairs, linkChildPairs } from './collide/compounds/child-pairs.ts';
export { writePartNodes } from './collide/compounds/trees.ts';
export { walkCompounds } from './collide/compounds/walk.ts';
export { listChildContacts } from './collide/manifolds/child-contacts.ts';
export { reduceChildContacts } from './collide/manifolds/child-reduction.ts';
export { listChildSurfaces } from './collide/manifolds/child-seams.ts';
export { mergeLeaves } from './collide/manifolds/merge.ts';
export { dropOwnGhosts } from './collide/manifolds/own-seams.ts';
export { dropGhosts, listTouchedFaces } from './collide/manifolds/seams.ts';
export { storeMeshManifolds } from './collide/manifolds/store.ts';
export { clearLeaves, countLeaves, listLeaves } from './collide/midphase/leaves.ts';
export { collideLeaves } from './collide/narrowphase/triangle.ts';
export { takeList } from './core/counters.ts';
export * from './features/events/events.ts';
export * from './features/gameplay/after.ts';
export * from './features/gameplay/before.ts';
export * from './features/gameplay/contact-edits.ts';
export * from './features/gameplay/drive.ts';
export { moveStore, readData, writeData } from './features/gameplay/store.ts';
export { pullByTree, pullDirectly, buildInteractionLists } from './features/gravity/pull.ts';
export { keyAttractors, orderAttractors, placeAttractors } from './features/gravity/sources.ts';
export { turnContacts } from './features/gravity/turn-contacts.ts';
export { buildClusters, estimateField, sumBlocks } from './features/gravity/tree.ts';
export { admitContacts, colourContacts, keyContacts, resetNodes } from './dynamics/graph/colouring.ts';
export { filterJointedPairs, joinByJoints, linkJoints, wakeJointed, startJoints } from './dynamics/joints/graph.ts';
export { senseInsides } from './features/events/inside.ts';
export { postBreaks } from './features/events/breaks.ts';
export { beginJoints, finishJoints, prepareJoints, writeJointSpecs } from './dynamics/joints/prepare.ts';
export { placeLinks } from './dynamics/joints/lists.ts';
export { warmCouplings, warmJoints } from './dynamics/joints/warm-start.ts';
export { reportJoints } from './dynamics/joints/report.ts';
export { solveCouplings } from './dynamics/joints/couplings.ts';
export { solveLoops, solveLoopsBack } from './dynamics/joints/loops.ts';
export { eliminateSupports, listSupports, storeSupports } from './dynamics/joints/supports.ts';
export { closeTrees } from './dynamics/joints/closing.ts';
export { solveLinkages, solveTrees } from './dynamics/joints/trees.ts';
export * from './dynamics/integrate/jointed.ts';
export { classifyChildPairs, classifyPairs } from './collide/narrowphase/classify.ts';
export * from './collide/narrowphase/update.ts';
export { boundColliders, saveColliderPoses } from './features/particles/colliders.ts';
export * from './features/particles/emit.ts';
export { moveFreeParticles, moveParticles } from './features/particles/move.ts';
export * from './features/particles/pull.ts';
export { listInWorld, listPairs, resetCandidates } from './queries/candidates.ts';
export * from './queries/collide.ts';
export { boundBodies } from './queries/index-grid.ts';
export { castRays, measureSurface } from './queries/rays.ts';
export { reportContacts, reportSleeping } from './features/events/contacts.ts';
export * from './features/snapshots/restore.ts';
export { measureDepths } from './features/terrain/depth.ts';
export { finishEdit, writeRows } from './features/terrain/field.ts';
export * from './features/terrain/shove.ts';
export { measureMotion, reduceIslands, sleepIslands } from './dynamics/islands/islands.ts';
export { linkContacts, passSleepers } from './dynamics/contacts/islands.ts';
export { wakeTouching, wakeAll, wakeBodies, wakePairs } from './dynamics/islands/wake.ts';
export { findBounces, resetRebounds, resolveImpacts } from './dynamics/impacts/impacts.ts';
export { prepareContacts } from './dynamics/contacts/prepare.ts';
export { storeImpulses } from './dynamics/contacts/warm-start.ts';
export { prepareSurfaces } from './dynamics/contacts/surfaces.ts';
export { filterOneWay } from './dynamics/contacts/one-way.ts';
export { solveColour, solveOverflow, warmColour, warmOverflow } from './dynamics/contacts/sweeps.ts';
export { findOccluded } from './dynamics/clusters/occlusion.ts';
export { measureIslands } from './dynamics/clusters/extremes.ts';
export { linkVertices, resetVertices } from './dynamics/clusters/graph.ts';
export { placeClusters, surveyIslands } from './dynamics/clusters/survey.ts';
export { assignSubsteps, gatherSubsteps, joinByContacts } from './dynamics/clusters/substeps.ts';
export { seedContacts } from './dynamics/contacts/seeding.ts';
export * from './dynamics/integrate/rescale.ts';
export { solveClusters } from './dynamics/clusters/solve.ts';
export { resetCounters } from './start.ts';
export {
  applyMoves,
  finishMoves,
  reportCharacters,
  requestMoves,
  weighCharacters,
} from './features/characters/apply.ts';
export { moveCharacters } from './features/characters/move.ts';
export { controlVehicles, reportWheels, writeWheelPoses } from './features/vehicles/access.ts';
export { castWheels } from './features/vehicles/cast.ts';
export * from './features/vehicles/graph.ts';
export { prepareVehicles } from './features/vehicles/prepare.ts';
export { applyWheelPushes, solveVehicles } from './features/vehicles/solve.ts';
export * from './features/fluids/buoy.ts';
export { solveFloating } from './features/fluids/solve.ts';
export * from './features/blasts/explode.ts';
export { placeDetached } from './features/edits/detach.ts';
