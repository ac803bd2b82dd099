// Fits deformed meshes to their vertices: a dispatch for each level, the deepest first, and a thread for each node.

import package::generated::{
  GRID_CELLS, GRID_PAD, LEVEL_SHIFT, Node, NODE_ROWS, Refit, SMALLEST_CELL, storeNode, STORED_TRIANGLE_ROWS,
  StoredTriangle, storeStoredTriangle, unpackOctreeDetails, WORKGROUP_SIZE,
};
import package::geometry::arithmetic::{fixed, largest, NEVER, wordOf};
import package::geometry::normal::normalOf;
import package::scene::bindings::scene;
import package::scene::writable::{countUpdate, nodeRows};
import package::tree::effort::UNREACHED;

@group(0) @binding(3) var<storage, read> refits: array<Refit>;
@group(0) @binding(4) var<storage, read> vertices: array<f32>;

struct Box {
  low: vec3f,
  high: vec3f,
}

fn cornerOf(mesh: Refit, corner: u32) -> vec3f {
  let at = mesh.firstVertex + 3u * wordOf(nodeRows[mesh.indicesAt + (corner >> 2u)], corner);
  return vec3f(vertices[at], vertices[at + 1u], vertices[at + 2u]);
}

// A node's high corner, which its grid doesn't keep, lies after the nodes.
fn highRowOf(mesh: Refit, node: u32) -> u32 {
  return mesh.nodesAt + NODE_ROWS * mesh.nodeCount + node;
}

// `links` is the node's slots and details. An empty slot's box is inside out.
fn boxOf(mesh: Refit, links: vec4u, slot: u32) -> Box {
  let details = unpackOctreeDetails(links.yzw);
  if (extractBits(links.x, slot, 1u) != 0u) {
    let child = details.firstChild + countOneBits(extractBits(links.x, 0u, slot));
    return Box(bitcast<vec3f>(nodeRows[mesh.nodesAt + NODE_ROWS * child].xyz), bitcast<vec3f>(nodeRows[highRowOf(mesh, child)].xyz));
  }
  let first = details.firstTriangle + countOneBits(extractBits(details.triangleBits, 0u, 3u * slot));
  var box = Box(vec3f(NEVER), vec3f(-NEVER));
  for (var i = 0u; i < 9u; i++) {
    if (extractBits(details.triangleBits, 3u * slot + i / 3u, 1u) != 0u) {
      let corner = cornerOf(mesh, 3u * first + i);
      box = Box(min(box.low, corner), max(box.high, corner));
    }
  }
  return box;
}

fn fitNode(mesh: Refit, node: u32, links: vec4u) {
  var whole = Box(vec3f(NEVER), vec3f(-NEVER));
  for (var slot = 0u; slot < 8u; slot++) {
    let box = boxOf(mesh, links, slot);
    whole = Box(min(whole.low, box.low), max(whole.high, box.high));
  }
  if (whole.low.x == NEVER) {
    whole = Box();
  }
  let cell = largest(whole.high - whole.low) / GRID_CELLS + SMALLEST_CELL;
  // The sides of the first four slots and of the last, a byte each.
  var lows = array<vec3u, 2>();
  var highs = lows;
  for (var slot = 0u; slot < 8u; slot++) {
    let box = boxOf(mesh, links, slot);
    let low = vec3u(max(fixed(min(box.low, whole.high) - whole.low) / cell - GRID_PAD, vec3f(0.0)));
    let high = vec3u(fixed(max(box.high, whole.low) - whole.low) / cell + (1.0 + GRID_PAD));
    lows = array(pushByte(lows[0], lows[1]), pushByte(lows[1], low));
    highs = array(pushByte(highs[0], highs[1]), pushByte(highs[1], high));
  }
  nodeRows[highRowOf(mesh, node)] = bitcast<vec4u>(vec4f(whole.high, 0.0));
  storeNode(mesh.nodesAt + NODE_ROWS * node, Node(
    whole.low, cell, extractBits(links.x, 0u, LEVEL_SHIFT), links.yzw,
    vec2u(lows[0].x, lows[1].x), vec2u(lows[0].y, lows[1].y), vec2u(lows[0].z, lows[1].z),
    vec2u(highs[0].x, highs[1].x), vec2u(highs[0].y, highs[1].y), vec2u(highs[0].z, highs[1].z),
  ));
}

// Drops each word's lowest byte, and takes that of `next` in at the top.
fn pushByte(words: vec3u, next: vec3u) -> vec3u {
  return (words >> vec3u(8u)) | (next << vec3u(24u));
}

fn writeTriangles(mesh: Refit, links: vec4u) {
  let details = unpackOctreeDetails(links.yzw);
  for (var i = 0u; i < 24u; i++) {
    if (i == countOneBits(details.triangleBits)) {
      break;
    }
    let triangle = details.firstTriangle + i;
    let a = cornerOf(mesh, 3u * triangle);
    let b = cornerOf(mesh, 3u * triangle + 1u);
    let c = cornerOf(mesh, 3u * triangle + 2u);
    let normal = normalOf(a, b, c);
    storeStoredTriangle(mesh.trianglesAt + STORED_TRIANGLE_ROWS * triangle, StoredTriangle(a, normal.x, b, normal.y, c, normal.z));
  }
}

// Along x the threads share a mesh's nodes. The other two axes count the meshes.
@compute @workgroup_size(WORKGROUP_SIZE)
fn refit(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let index = thread.y + groups.y * thread.z;
  if (index >= arrayLength(&refits)) {
    return;
  }
  if (index + thread.x == 0u) {
    countUpdate();
  }
  let mesh = refits[index];
  for (var i = 0u; i < UNREACHED; i++) {
    let node = thread.x + i * WORKGROUP_SIZE * groups.x;
    if (node >= mesh.nodeCount) {
      break;
    }
    let links = nodeRows[mesh.linksAt + node];
    if (links.x >> LEVEL_SHIFT == scene.refitLevel) {
      writeTriangles(mesh, links);
      fitNode(mesh, node, links);
    }
  }
}
