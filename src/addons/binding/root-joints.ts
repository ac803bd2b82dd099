type ParentOf<Joint> = (joint: Joint) => Joint | null;

/** By skeleton. Searching costs more than the rest of a sync, and checking the last answer does not. */
const found = new WeakMap<object, { joints: unknown[]; parents: unknown[]; roots: number[] }>();

/**
 * The indices of the joints that have no joint above them, those that carry the most joints first. A skinned body is
 * placed by the first of these that has a size, so it follows any move of the whole rig and no move of a limb.
 */
export function rootJoints<Joint>(skeleton: object, joints: readonly Joint[], parentOf: ParentOf<Joint>): number[] {
  const last = found.get(skeleton);
  const stillHolds =
    last?.joints.length === joints.length &&
    joints.every((joint, i) => joint === last.joints[i] && parentOf(joint) === last.parents[i]);
  if (stillHolds) return last.roots;
  const roots = findRoots(joints, parentOf);
  found.set(skeleton, { joints: [...joints], parents: joints.map(parentOf), roots });
  return roots;
}

function findRoots<Joint>(joints: readonly Joint[], parentOf: ParentOf<Joint>): number[] {
  const isJoint = new Set(joints);
  const topmost = new Map<Joint, Joint | undefined>();
  const topmostFrom = (node: Joint | null): Joint | undefined => {
    if (!node) return undefined;
    if (!topmost.has(node)) topmost.set(node, topmostFrom(parentOf(node)) ?? (isJoint.has(node) ? node : undefined));
    return topmost.get(node);
  };
  const carried = new Map<Joint, number>();
  for (const joint of joints) {
    const root = topmostFrom(joint) ?? joint;
    carried.set(root, (carried.get(root) ?? 0) + 1);
  }
  return [...carried].sort(([, a], [, b]) => b - a).map(([root]) => joints.indexOf(root));
}
