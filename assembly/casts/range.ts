import { MEMORY, RUN } from '../generated';

/** Whether any of `count` float32 numbers, in the place of a run's starts, has a magnitude with bits above `largest`. */
export function exceeds(count: i32, largest: i32): bool {
  const end = MEMORY.run + RUN.starts + 4 * count;
  v128.store(end, i32x4.splat(0));
  let most = i32x4.splat(0);
  for (let at = MEMORY.run + RUN.starts; at < end; at += 16) most = i32x4.max_s(most, f32x4.abs(v128.load(at)));
  return v128.any_true(i32x4.gt_s(most, i32x4.splat(largest)));
}
