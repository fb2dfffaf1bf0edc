/// <reference types="@webgpu/types" preserve="true" />
export type { Stage } from './pipeline/commands.ts';
export type { Counts, Volumes } from './host/step/inspection.ts';
export type { BodyDescription, MassProperties } from './host/bodies/descriptions.ts';
export type { Timing } from './host/step/timing.ts';
export type * from './shapes/core/shape.ts';
export type { Collision } from './host/queries/collide.ts';
export type { DeviceHits, Hit, Hits } from './host/queries/rays.ts';
export { addScene, type SceneIds } from './api/add-scene.ts';
export { createWorld, loadScene } from './api/create.ts';
export { InputError } from './input/error.ts';
export type {
  BodyChanges,
  BodyOptions,
  BodyType,
  BulkChanges,
  BulkOptions,
  Destination,
  Fluid,
  Locks,
} from './options/bodies.ts';
export type { Inertia } from './options/mass.ts';
export type { CombineRule } from './options/material.ts';
export type {
  DeviceRays,
  Filter,
  OverlapQuery,
  PlacedShape,
  Ray,
  RayOptions,
  Rays,
  ShapeCast,
} from './options/queries.ts';
export type { Bounds, CompileOptions, MutualGravity, Settings, WorldOptions } from './options/world.ts';
export type { BodyStates, BodyStatus } from './host/bodies/reads.ts';
export type { Contacts } from './host/events/contacts.ts';
export type { Events, PairEvents, TouchEvents } from './host/events/events.ts';
export { MAX_SCENE_BYTES, parseScene } from './api/parse-scene.ts';
export type { Scene } from './options/scene.ts';
export type { Answer } from './api/world.ts';
export type { World } from './api/world.ts';
export type { EmitterChanges, EmitterOptions, ParticleOptions } from './options/particles.ts';
export type { ParticleHits, ParticleStates } from './host/particles/reads.ts';
export type { DataColumn } from './host/gameplay/data.ts';
export type { KernelDefinition, KernelParams, KernelUse, TableRange } from './options/kernels.ts';
export type { ListRecords, Lists } from './host/gameplay/lists.ts';
export type { Tallies } from './host/gameplay/gameplay.ts';
export type { JointStates } from './host/joints/reports.ts';
export type {
  AxisOptions,
  BodyJointOptions,
  GearOptions,
  JointAxis,
  JointChanges,
  JointOptions,
  JointType,
  Motor,
  RotationDrive,
  Spring,
} from './options/joints.ts';
export type { CharacterMove, CharacterMoves } from './options/characters.ts';
export type { CharacterState, CharacterStates, Obstacle, Obstacles } from './host/characters/reads.ts';
export type { BulkControls, VehicleControls, VehicleOptions, WheelOptions } from './options/vehicles.ts';
export type { VehicleStates } from './host/vehicles/reads.ts';
export type { Explosion } from './options/blasts.ts';
