// A sphere that moves along a line, for the octree's walk. Where a large one grazes a fine surface, nearly all that
// its box reaches is far from the sphere itself.

import package::generated::{Node, NONE};
import package::geometry::arithmetic::{largest, unit};
import package::scene::body::Shape;
import package::tree::effort::UNREACHED;
import package::tree::node::{bitsOf, cells, firstSides, lastSides};
import package::tree::octree_walk::{enterNode, loadOctreeNode, needsNode, OctreeWalk, takeTriangle};
import package::tree::plane::{heightsOver, Plane, riseAlong};
import package::tree::prism_probe::nextReachedNode;
import package::tree::sweep_probe::{sweepChildren, SweepProbe};

struct SphereProbe {
  box: SweepProbe,
  toWorld: mat3x3f,
  // In world axes, from the body's origin.
  start: vec3f,
  travel: vec3f,
  // With the error of a height.
  radius: f32,
  // Only nodes with cells below this are small enough for the sphere's roundness to matter.
  fineCell: f32,
}

// `half` has the sphere's half sizes in stored space.
fn fineCellFor(half: vec3f) -> f32 {
  return largest(half) / 128.0;
}

// The slots that lie wholly beyond the plane that touches the swept sphere on the side of the node.
fn slotsBeyond(probe: SphereProbe, limit: f32, node: Node) -> u32 {
  let toNode = probe.toWorld * middleOf(node) - probe.start;
  let travel = limit * probe.travel;
  let way = unit(travel);
  let direction = unit(toNode - clamp(dot(toNode, way), 0.0, dot(travel, way)) * way);
  let level = dot(direction, probe.start) + max(dot(direction, travel), 0.0) + probe.radius;
  let plane = Plane(riseAlong(direction, probe.toWorld), level);
  let zero = vec4f(0.0);
  return bitsOf(heightsOver(plane, node, firstSides(node)) > zero) | (bitsOf(heightsOver(plane, node, lastSides(node)) > zero) << 4u);
}

fn highestCell(words: vec2u) -> f32 {
  let sides = max(cells(words.x), cells(words.y));
  return max(max(sides.x, sides.y), max(sides.z, sides.w));
}

// Of the children, since a flat node fills only the bottom of its grid.
fn middleOf(node: Node) -> vec3f {
  return node.corner + 0.5 * node.cell * vec3f(highestCell(node.highX), highestCell(node.highY), highestCell(node.highZ));
}

// The next triangle whose leaf the sphere may reach within the limit, or NONE.
fn sphereToTriangle(walk: ptr<function, OctreeWalk>, shape: Shape, probe: SphereProbe, limit: f32) -> u32 {
  for (var i = 0u; i < UNREACHED; i++) {
    if (!needsNode(walk)) {
      break;
    }
    let index = nextReachedNode(walk, shape, probe.box, limit);
    if (index != NONE) {
      var node = loadOctreeNode(shape.firstNode, index);
      if (node.cell < probe.fineCell) {
        node.slots &= ~(slotsBeyond(probe, limit, node) << 8u);
      }
      enterNode(walk, node, sweepChildren(probe.box, limit, node));
    }
  }
  return takeTriangle(walk);
}
