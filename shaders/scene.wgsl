// The scene as the kernels read it. Params and the layout constants come from src/gpu/layout.ts.

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> octrees: array<vec4u>;
@group(0) @binding(2) var<storage, read> triangles: array<vec4f>;
@group(0) @binding(3) var<storage, read> bodyTree: array<vec4u>;
// Words, since a GPU may flush an integer that is loaded as a float.
@group(0) @binding(4) var<storage, read> bodies: array<vec4u>;

// A world position as the sum of two floats, so that differences keep their precision far from the origin.
struct Position {
  high: vec3f,
  low: vec3f,
}

// What the broad phase needs of a body.
struct Body {
  index: u32,
  id: u32,
  layers: u32,
  // Where the mesh's stored origin is in the world. Kernels work in world axes from here.
  origin: Position,
  centre: vec3f,
  radius: f32,
  margin: f32,
  // How far float64 rounding and the precision of `origin` may misplace its surface.
  slack: f32,
  mask: u32,
  moves: bool,
}

// What the narrow phase needs besides.
struct Shape {
  toStored: mat3x3f,
  toWorld: mat3x3f,
  firstNode: u32,
  firstTriangle: u32,
  // Distance from the stored origin to the mesh's farthest corner.
  reach: f32,
  // How many roundings a product with `toStored` can suffer.
  roundings: f32,
}

struct Triangle {
  a: vec3f,
  b: vec3f,
  c: vec3f,
  // Of its plane: unit, and not always to the front once it has been mapped.
  normal: vec3f,
}

fn bodyRow(index: u32, row: u32) -> vec4u {
  return bodies[index * BODY_ROWS + row];
}

fn floats(words: vec4u) -> vec3f {
  return bitcast<vec3f>(words.xyz);
}

fn lastFloat(words: vec4u) -> f32 {
  return bitcast<f32>(words.w);
}

fn loadBody(index: u32) -> Body {
  let high = bodyRow(index, ROW_ORIGIN);
  let low = bodyRow(index, ROW_ORIGIN_LOW);
  let sphere = bodyRow(index, ROW_SPHERE);
  let traits = bodyRow(index, ROW_TRAITS);
  return Body(
    index, high.w, low.w, Position(floats(high), floats(low)), floats(sphere), lastFloat(sphere),
    bitcast<f32>(traits.x), bitcast<f32>(traits.y), traits.z, traits.w != 0u,
  );
}

fn loadShape(index: u32) -> Shape {
  let x = bodyRow(index, ROW_TO_STORED);
  let y = bodyRow(index, ROW_TO_STORED + 1u);
  let z = bodyRow(index, ROW_TO_STORED + 2u);
  let u = bodyRow(index, ROW_TO_WORLD);
  let v = bodyRow(index, ROW_TO_WORLD + 1u);
  let w = bodyRow(index, ROW_TO_WORLD + 2u);
  return Shape(
    mat3x3f(floats(x), floats(y), floats(z)), mat3x3f(floats(u), floats(v), floats(w)),
    x.w, y.w, lastFloat(z), lastFloat(u),
  );
}

// About the world size of one of the body's triangles.
fn grainOf(index: u32) -> f32 {
  return lastFloat(bodyRow(index, ROW_TO_WORLD + 1u));
}

// The row of `octrees` that holds the mesh's offset. Its box is in the two rows before, and the caller's numbers
// for its triangles follow.
fn meshNotesOf(index: u32) -> u32 {
  return bodyRow(index, ROW_TO_WORLD + 2u).w;
}

fn loadTriangle(shape: Shape, triangle: u32) -> Triangle {
  let at = shape.firstTriangle + 3u * triangle;
  let a = triangles[at];
  let b = triangles[at + 1u];
  let c = triangles[at + 2u];
  return Triangle(a.xyz, b.xyz, c.xyz, vec3f(a.w, b.w, c.w));
}

// Off by at most two roundings of the result, besides the bodies' slack.
fn difference(a: Position, b: Position) -> vec3f {
  return fixed(fixed(a.high - b.high) + fixed(a.low - b.low));
}

fn shifted(t: Triangle, shift: vec3f) -> Triangle {
  return Triangle(t.a + shift, t.b + shift, t.c + shift, t.normal);
}

fn mapTriangle(map: mat3x3f, shift: vec3f, t: Triangle) -> Triangle {
  return Triangle(map * t.a + shift, map * t.b + shift, map * t.c + shift, unit(cofactors(scaledToOne(map)) * t.normal));
}

// What the rounding errors of a mapped triangle scale with.
fn mappedSize(map: mat3x3f, t: Triangle) -> f32 {
  return norm(absolute(map) * max(abs(t.a), max(abs(t.b), abs(t.c))));
}
