// A body as the kernels work with it: in world axes from its origin, which is where its mesh's stored origin is.

import package::generated::{
  DISTANCE_SLACK, FACING_SHIFT, loadMesh, loadPose, loadStoredMotion, loadStoredTriangle, loadTraits, Mesh, MESH_ROWS,
  Pose, POSE_ROWS, STORED_MOTION_ROWS, STORED_TRIANGLE_ROWS, Traits, TRAITS_ROWS,
};
import package::geometry::arithmetic::{absolute, norm, Position, wordOf};
import package::geometry::motion::Motion;
import package::geometry::triangle::Triangle;
import package::scene::bindings::{nodes, scene};

// What the broad phase needs.
struct Body {
  index: u32,
  id: u32,
  layers: u32,
  mask: u32,
  origin: Position,
  centre: vec3f,
  radius: f32,
  margin: f32,
  // How far float64 rounding and the precision of `origin` may misplace its surface.
  slack: f32,
  moves: bool,
}

// What the narrow phase needs besides: the body's mesh, and the way into its stored space.
struct Shape {
  toStored: mat3x3f,
  toWorld: mat3x3f,
  firstNode: u32,
  // Or 0, if its nodes have none.
  firstPrism: u32,
  firstTriangle: u32,
  reach: f32,
  roundings: f32,
}

// The same index, but not to the compiler, which must then load a record again where it would have kept it in
// registers, and can't move that out of a loop in which `turn` changes. Fewer registers let a GPU run more threads.
fn afresh(index: u32, turn: u32) -> u32 {
  return index ^ (turn & scene.zero);
}

fn poseOf(index: u32) -> Pose {
  return loadPose(index * POSE_ROWS);
}

fn traitsOf(index: u32) -> Traits {
  return loadTraits(scene.traitsAt + index * TRAITS_ROWS);
}

fn meshOf(index: u32) -> Mesh {
  return loadMesh(traitsOf(index).mesh);
}

fn loadBody(index: u32) -> Body {
  let pose = poseOf(index);
  let traits = traitsOf(index);
  let slack = traits.slack + DISTANCE_SLACK * dot(abs(pose.origin), vec3f(1.0));
  return Body(
    index, traits.id, traits.layers, traits.mask, Position(pose.origin, pose.originLow),
    pose.toWorld * traits.centre, traits.radius, traits.margin, slack, traits.moves != 0u,
  );
}

fn loadShape(index: u32) -> Shape {
  let pose = poseOf(index);
  let traits = traitsOf(index);
  let mesh = loadMesh(traits.mesh);
  return Shape(pose.toStored, pose.toWorld, traits.mesh + MESH_ROWS, mesh.prismsAt, mesh.trianglesAt, mesh.reach, traits.roundings);
}

fn loadTriangle(shape: Shape, triangle: u32) -> Triangle {
  let t = loadStoredTriangle(shape.firstTriangle + STORED_TRIANGLE_ROWS * triangle);
  return Triangle(t.a, t.b, t.c, vec3f(t.normalX, t.normalY, t.normalZ));
}

fn noteOf(mesh: Mesh, triangle: u32) -> u32 {
  return wordOf(nodes[mesh.notesAt + (triangle >> 2u)], triangle);
}

// The caller's number for it.
fn numberOf(mesh: Mesh, triangle: u32) -> u32 {
  return noteOf(mesh, triangle) & ((1u << FACING_SHIFT) - 1u);
}

// What it counts for in a winding number: 1, -1 or 0.
fn facingOf(mesh: Mesh, triangle: u32) -> i32 {
  return bitcast<i32>(noteOf(mesh, triangle)) >> FACING_SHIFT;
}

// `shift` is the body's origin in the frame that the caller works in.
fn loadMotion(body: Body, shape: Shape, moves: bool, shift: vec3f) -> Motion {
  let zero = vec3f(0.0);
  let centre = body.centre + shift;
  if (!moves) {
    let size = norm(absolute(shape.toWorld) * vec3f(shape.reach));
    return Motion(shape.toWorld, mat3x3f(), shift, zero, zero, 0.0, zero, size, 0.0, size, centre, centre, body.radius);
  }
  let it = loadStoredMotion(scene.motionsAt + body.index * STORED_MOTION_ROWS);
  let extent = abs(it.lever) + shape.reach;
  let growth = norm(absolute(it.change) * extent);
  let size = (norm(absolute(it.start) * extent) + growth) * (1.0 + it.angle / 2.0);
  return Motion(
    it.start, it.change, it.origin + shift, it.travel, it.axis, it.angle, it.lever,
    it.arm, growth, size, it.firstCentre + shift, centre, it.radius,
  );
}
