// Spreads rows that went up in one piece over the scene's buffers, or over one other, a thread for each.

import package::generated::{Run, TARGET_SHIFT, TO_NODES, TO_TRIANGLES, unpackPatchHead, unpackRun, WORKGROUP_SIZE};
import package::scene::writable::{countUpdate, nodeRows, triangleRows};
import package::tree::effort::UNREACHED;

@group(0) @binding(0) var<storage, read> patchRows: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> bodyRows: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> onlyRows: array<vec4u>;

fn runAt(index: u32) -> Run {
  let row = patchRows[1u + index / 2u];
  return unpackRun(select(row.xy, row.zw, index % 2u == 1u));
}

// Where the patch's row goes: a row, with its buffer from TARGET_SHIFT up.
fn destinationOf(row: u32, runCount: u32) -> u32 {
  var first = 0u;
  var end = runCount;
  for (var halvings = 0u; halvings < UNREACHED; halvings++) {
    if (end - first <= 1u) {
      break;
    }
    let middle = (first + end) / 2u;
    let isLater = runAt(middle).first <= row;
    first = select(first, middle, isLater);
    end = select(middle, end, isLater);
  }
  let run = runAt(first);
  return run.destination + row - run.first;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn applyPatch(@builtin(global_invocation_id) thread: vec3u) {
  let head = unpackPatchHead(patchRows[0]);
  if (thread.x >= head.rowCount) {
    return;
  }
  if (thread.x == 0u) {
    countUpdate();
  }
  let destination = destinationOf(thread.x, head.runCount);
  let at = destination & ((1u << TARGET_SHIFT) - 1u);
  let row = patchRows[head.rowsAt + thread.x];
  let buffer = destination >> TARGET_SHIFT;
  if (buffer == TO_NODES) {
    nodeRows[at] = row;
  } else if (buffer == TO_TRIANGLES) {
    triangleRows[at] = row;
  } else {
    bodyRows[at] = row;
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn applyPatchToOne(@builtin(global_invocation_id) thread: vec3u) {
  let head = unpackPatchHead(patchRows[0]);
  if (thread.x < head.rowCount) {
    onlyRows[destinationOf(thread.x, head.runCount)] = patchRows[head.rowsAt + thread.x];
  }
}
