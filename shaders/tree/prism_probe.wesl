// A cast's walk of an octree whose nodes may have prisms. src/mesh/node-prisms.ts says what those are for.

import package::generated::{loadPrism, NONE, PRISM_ROWS};
import package::geometry::arithmetic::{EPSILON, fixed, TINY};
import package::scene::body::{afresh, Shape};
import package::switches::SPHERES;
import package::tree::effort::{effort, UNREACHED};
import package::tree::octree_walk::{enterNode, loadOctreeNode, needsNode, nextNode, OctreeWalk, takeTriangle};
import package::tree::sweep_probe::{sweepChildren, SweepProbe};

// Of the probe's origin, travel and box. docs/error-bounds.md counts 33.
const PRISM_ROUNDINGS = 40.0;

fn heightsAlong(x: vec4f, y: vec4f, z: vec4f, point: vec3f) -> vec4f {
  return x * point.x + y * point.y + z * point.z;
}

// Whether the box is ever in all four slabs at once. The probe's origin must have no low part.
fn reachesPrism(probe: SweepProbe, limit: f32, row: u32) -> bool {
  let prism = loadPrism(row);
  // Worked out for each node, or it would take registers through every walk, with prisms or without.
  let travel = fixed(1.0 / bitcast<vec3f>(bitcast<vec3u>(probe.perUnit) ^ vec3u(afresh(0u, row))));
  let half = fixed(probe.pad * abs(travel));
  let rounding = EPSILON * dot(abs(probe.origin.high) + abs(travel) + half, vec3f(1.0)) + TINY;
  let width = heightsAlong(abs(prism.x), abs(prism.y), abs(prism.z), half) + PRISM_ROUNDINGS * rounding;
  let height = heightsAlong(prism.x, prism.y, prism.z, probe.origin.high);
  let rise = heightsAlong(prism.x, prism.y, prism.z, travel);
  // No fraction overflows if the box rises by at least this.
  let perHeight = 1.0 / select(rise, vec4f(rounding), abs(rise) < vec4f(rounding));
  let atLow = (prism.low - height - width) * perHeight;
  let atHigh = (prism.high - height + width) * perHeight;
  let entries = min(atLow, atHigh);
  let exits = max(atLow, atHigh);
  let entry = max(max(entries.x, entries.y), max(entries.z, entries.w));
  let exit = min(min(exits.x, exits.y), min(exits.z, exits.w));
  return max(entry, 0.0) <= min(exit, limit);
}

// As `nextNode`, but NONE also for a node whose prism the probe misses. The plain kernels have no registers for that.
fn nextReachedNode(walk: ptr<function, OctreeWalk>, shape: Shape, probe: SweepProbe, limit: f32) -> u32 {
  let index = nextNode(walk, max(limit, TINY));
  if (SPHERES && shape.firstPrism != 0u && index != NONE && !reachesPrism(probe, limit, shape.firstPrism + PRISM_ROWS * index)) {
    effort.steps++;
    effort.nodes++;
    return NONE;
  }
  return index;
}

fn castNode(walk: ptr<function, OctreeWalk>, shape: Shape, probe: SweepProbe, limit: f32) {
  let index = nextReachedNode(walk, shape, probe, limit);
  if (index != NONE) {
    let node = loadOctreeNode(shape.firstNode, index);
    enterNode(walk, node, sweepChildren(probe, limit, node));
  }
}

// The next triangle whose leaf the probe reaches within the limit, or NONE.
fn castToTriangle(walk: ptr<function, OctreeWalk>, shape: Shape, probe: SweepProbe, limit: f32) -> u32 {
  for (var i = 0u; i < UNREACHED; i++) {
    if (!needsNode(walk)) {
      break;
    }
    castNode(walk, shape, probe, limit);
  }
  return takeTriangle(walk);
}

// The same, but NONE also after one node. Where triangles are cheap to test, threads then wait less for each other.
fn castOneStep(walk: ptr<function, OctreeWalk>, shape: Shape, probe: SweepProbe, limit: f32) -> u32 {
  if ((*walk).leafPending == 0u) {
    castNode(walk, shape, probe, limit);
  }
  return takeTriangle(walk);
}
