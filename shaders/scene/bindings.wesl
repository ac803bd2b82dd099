// The scene's bind group. src/backends/gpu/layout.ts describes what is in it.

import package::generated::Scene;

@group(0) @binding(0) var<uniform> scene: Scene;
// The body tree, and each mesh's record, octree and notes.
@group(0) @binding(1) var<storage, read> nodes: array<vec4u>;
@group(0) @binding(2) var<storage, read> triangles: array<vec4u>;
@group(0) @binding(3) var<storage, read> bodies: array<vec4u>;
