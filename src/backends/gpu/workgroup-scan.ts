/**
 * A prefix sum over a workgroup, in WGSL. `rankOf` numbers the invocations, and `prefix` returns the sum of the values of
 * those with lower ranks, and the total.
 */
import { WORKGROUP } from './shaders.ts';

/** Hillis and Steele's scan, with two barriers for each doubling. */
const BY_BARRIERS = `
var<workgroup> sums: array<u32, ${WORKGROUP}>;
fn rankOf(index: u32) -> u32 { return index; }
fn prefix(local: u32, value: u32) -> vec2u {
  workgroupBarrier();
  sums[local] = value;
  for (var stride = 1u; stride < ${WORKGROUP}; stride *= 2) {
    workgroupBarrier();
    let earlier = select(0, sums[(local - stride) % ${WORKGROUP}], local >= stride);
    workgroupBarrier();
    sums[local] += earlier;
  }
  workgroupBarrier();
  return vec2u(sums[local] - value, sums[${WORKGROUP - 1}]);
}`;

/**
 * WGSL does not say which invocations share a subgroup, nor that subgroups are full. So each takes its number and a run of
 * ranks from one atomic word, whose high half counts subgroups and whose low half counts invocations.
 */
const BY_SUBGROUPS = `enable subgroups;
var<workgroup> sums: array<u32, ${WORKGROUP}>;
var<workgroup> taken: atomic<u32>;
var<private> place: vec2u;
fn rankOf(index: u32) -> u32 {
  let lane = subgroupExclusiveAdd(1u);
  let isFirst = u32(lane == 0);
  let before = subgroupAdd(isFirst * atomicAdd(&taken, isFirst * (0x10000 + subgroupAdd(1u))));
  place = vec2u(before >> 16, lane);
  return (before & 0xffff) + lane;
}
fn prefix(local: u32, value: u32) -> vec2u {
  workgroupBarrier();
  var result = vec2u(subgroupExclusiveAdd(value), 0);
  let sum = subgroupAdd(value);
  if (place.y == 0) { sums[place.x] = sum; }
  workgroupBarrier();
  let subgroups = atomicLoad(&taken) >> 16;
  for (var other = 0u; other < subgroups; other++) { result += vec2u(u32(other < place.x), 1) * sums[other]; }
  return result;
}`;

/** It must come first in a module. */
export const workgroupScanFor = ({ features }: GPUDevice): string =>
  features.has('subgroups') ? BY_SUBGROUPS : BY_BARRIERS;
