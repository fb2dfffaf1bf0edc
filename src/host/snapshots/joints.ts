/** Joints' state, as a snapshot holds it. The remainders of their poses, and all but their first angles, lie apart, and may be absent. */
import { Joint, WorldPose } from '../../generated/layout.ts';
import { SavedJoint, type Contents } from './contents.ts';

type SavedJoints = Pick<Contents, 'joints' | 'jointRemainders' | 'jointAngles'>;

/** Calls `copy` for each word of each joint, with its place in the `joints` buffer and in one of the saved lists. */
function eachWord(count: number, copy: (word: number, list: keyof SavedJoints, savedWord: number) => void): void {
  for (let joint = 0; joint < count; joint++) {
    const [at, savedAt] = [joint * Joint.words, joint * SavedJoint.words];
    for (let end = 0; end < 2; end++) {
      const pose = at + (end ? Joint.poseB : Joint.poseA);
      for (let word = 0; word < SavedJoint.positionB; word++)
        copy(pose + word, 'joints', savedAt + end * SavedJoint.positionB + word);
      for (let axis = 0; axis < 3; axis++)
        copy(pose + WorldPose.remainder + axis, 'jointRemainders', 6 * joint + 3 * end + axis);
    }
    copy(at + Joint.angles, 'joints', savedAt + SavedJoint.angle);
    for (let axis = 0; axis < 2; axis++) copy(at + Joint.angles + 1 + axis, 'jointAngles', 2 * joint + axis);
    copy(at + Joint.broken, 'joints', savedAt + SavedJoint.broken);
  }
}

export function savedJoints(records: Uint32Array): SavedJoints {
  const count = records.length / Joint.words;
  const saved = {
    joints: new Uint32Array(count * SavedJoint.words),
    jointRemainders: new Uint32Array(6 * count),
    jointAngles: new Uint32Array(2 * count),
  };
  eachWord(count, (word, list, savedWord) => (saved[list][savedWord] = records[word]));
  return saved;
}

/** The `joints` buffer, with nothing to warm-start from. */
export function restoredJoints(saved: SavedJoints): Uint32Array {
  const count = saved.joints.length / SavedJoint.words;
  const records = new Uint32Array(count * Joint.words);
  eachWord(count, (word, list, savedWord) => (records[word] = saved[list]?.[savedWord] ?? 0));
  return records;
}
