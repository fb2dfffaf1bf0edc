/** Converts joints' reports to what users read, and to the options that would make them again. */
import { JointReport, WorldPose } from '../../generated/layout.ts';
import { ANGULAR, AXES } from '../../kernels/dynamics/joints/constants.ts';
import {
  add,
  AXES as UNIT,
  composeRotations,
  rotate,
  rotationOf,
  ZERO,
  type Rotation,
  type Triple,
} from '../../math/algebra.ts';
import type { BodyJointOptions } from '../../options/joints.ts';
import { readLocation } from '../core/locations.ts';
import { Table } from '../core/table.ts';
import { axesOf } from './axes.ts';
import { hasTwoAnchors, rotationFor } from './spec.ts';

export interface JointStates {
  ids: Uint32Array;
  /** Each joint's angle, translation or distance. For a generic joint, that of its first axis that is not locked. */
  positions: Float32Array;
  /** Six for each: its translations along the x, y and z of its frame, and its angles about them. */
  coordinates: Float32Array;
  /** Two points for each: where its ends are now. */
  anchors: Float64Array;
  /** The reaction at the anchor at the end of the last step: on b, or on a if there is no b. */
  forces: Float32Array;
  torques: Float32Array;
  broken: Uint8Array;
}

/** Writes the six coordinates of the report at `at`. */
function writeCoordinates(
  into: Float32Array,
  first: number,
  options: BodyJointOptions,
  reports: Float32Array,
  at: number,
): void {
  const order = options.type === 'generic' ? axesOf(options).order : undefined;
  for (let own = 0; own < 3; own++) {
    const [axis, sign] = order?.[own] ?? [own, 1];
    into[first + axis] = sign * reports[at + JointReport.offsets + own];
    into[first + ANGULAR + axis] = sign * reports[at + JointReport.angles + own];
  }
}

/** Which of its six coordinates is a joint's position. */
function mainAxisOf({ type, linear, angular }: BodyJointOptions): number {
  if (type !== 'generic') return type === 'slider' || type === 'distance' || type === 'pulley' ? 0 : ANGULAR;
  const [slides, turns] = [linear, angular].map((three) => three?.findIndex((axis) => axis !== 'locked') ?? -1);
  return slides >= 0 ? slides : ANGULAR + Math.max(turns, 0);
}

/** `options` has a gear's second joint in its place. */
export function statesOf(ids: Uint32Array, options: readonly BodyJointOptions[], reports: Float32Array): JointStates {
  const table = new Table(reports, JointReport.words, ids.length);
  const coordinates = new Float32Array(AXES * ids.length);
  options.forEach((each, at) => writeCoordinates(coordinates, AXES * at, each, reports, at * JointReport.words));
  return {
    ids,
    positions: Float32Array.from(options, (each, at) => coordinates[AXES * at + mainAxisOf(each)]),
    coordinates,
    anchors: table.locations(
      ...[JointReport.frameA, JointReport.frameB].map((frame): [number, number] => [
        frame + WorldPose.position,
        frame + WorldPose.remainder,
      ]),
    ),
    forces: table.vectors(JointReport.force),
    torques: table.vectors(JointReport.torque),
    broken: new Uint8Array(table.floats(JointReport.broken)),
  };
}

/** The options that recreate a joint in the state that a report gives. */
export function presentOptions(options: BodyJointOptions, reports: Float32Array, at: number): BodyJointOptions {
  const { type, b, swing } = options;
  const { frameA, frameB } = JointReport;
  const anchorOf = (frame: number): Triple =>
    add(readLocation(reports, at + frame + WorldPose.position, at + frame + WorldPose.remainder), ZERO);
  const turnOf = (frame: number): Rotation => rotationOf(reports.subarray(at + frame + WorldPose.rotation));
  const [own, other] = type === 'distance' && b === undefined ? [frameB, frameA] : [frameA, frameB];
  const anchors = { ...options, anchor: anchorOf(own), anchorB: anchorOf(other) };
  if (hasTwoAnchors(options)) return { ...anchors, length: options.length ?? reports[at + JointReport.length] };
  const coordinates = new Float32Array(AXES);
  writeCoordinates(coordinates, 0, options, reports, at);
  const angle = type === 'slider' ? 0 : coordinates[ANGULAR];
  // An elliptical cone needs the whole frame.
  if (type !== 'generic' && !options.rotation && !options.rotationB && !(swing && typeof swing === 'object')) {
    const [axis, axisB] = [frameA, frameB].map((frame) => add(rotate(turnOf(frame), UNIT[0]), ZERO));
    return { ...anchors, axis, axisB, angle };
  }
  const [x, y, z, w] = rotationFor(axesOf(options).order);
  const [rotation, rotationB] = [frameA, frameB].map((frame) =>
    composeRotations(turnOf(frame), [-x, -y, -z, w]).map((part) => part + 0),
  );
  const { axis: _axis, axisB: _axisB, ...rest } = anchors;
  const angles = Array.from(coordinates.subarray(ANGULAR), (each) => each + 0);
  return { ...rest, rotation, rotationB, ...(type === 'generic' ? { angles } : { angle }) };
}
