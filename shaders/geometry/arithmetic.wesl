// Arithmetic that holds however a compiler rounds, reorders, fuses or flushes. docs/error-bounds.md derives the bounds.

import package::scene::bindings::scene;

// One rounding, in either direction, is off by at most this share of its result.
const EPSILON = 0x1p-23f;
// Added to bounds, to cover whatever was flushed to zero.
const TINY = 0x1p-100f;
// Stands for infinity, which WGSL need not have.
const NEVER = 0x1p120f;

// The same value, through a zero that the compiler can't see, so that it can't be reordered with what uses it.
fn fixed(v: vec3f) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(v) ^ vec3u(scene.zero));
}

fn largest(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}

fn smallest(v: vec3f) -> f32 {
  return min(v.x, min(v.y, v.z));
}

// The power of two that brings `size` to between 1 and 2. Multiplying by it is exact.
fn scaleFor(size: f32) -> f32 {
  return bitcast<f32>(0x7f000000u - (bitcast<u32>(max(size, TINY)) & 0x7f800000u));
}

// Length, without overflow or underflow.
fn norm(v: vec3f) -> f32 {
  let scale = scaleFor(largest(abs(v)));
  let scaled = fixed(v * scale);
  return sqrt(max(dot(scaled, scaled), TINY)) / scale;
}

// Unit length to within five roundings. A vector that is all but zero gets shorter, never longer.
fn unit(v: vec3f) -> vec3f {
  let scaled = fixed(v * scaleFor(largest(abs(v))));
  return scaled * inverseSqrt(max(dot(scaled, scaled), 1.0));
}

fn absolute(m: mat3x3f) -> mat3x3f {
  return mat3x3f(abs(m[0]), abs(m[1]), abs(m[2]));
}

fn matrixScale(m: mat3x3f) -> f32 {
  return scaleFor(largest(max(abs(m[0]), max(abs(m[1]), abs(m[2])))));
}

fn scaledToOne(m: mat3x3f) -> mat3x3f {
  let scale = matrixScale(m);
  return mat3x3f(fixed(m[0] * scale), fixed(m[1] * scale), fixed(m[2] * scale));
}

// The inverse transpose times the determinant: it maps normals.
fn cofactors(m: mat3x3f) -> mat3x3f {
  return mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// With no bound on its error, so its users measure that or need none. Zero for a matrix that float32 can't invert.
fn roughInverse(m: mat3x3f) -> mat3x3f {
  let scaled = scaledToOne(m);
  let adjugate = cofactors(scaled);
  let volume = dot(scaled[0], adjugate[0]);
  if (abs(volume) < 0x1p-60f) {
    return mat3x3f();
  }
  return transpose(adjugate) * (matrixScale(m) / volume);
}

// How far along each axis the matrix can carry a unit vector.
fn spanOf(m: mat3x3f) -> vec3f {
  let rows = transpose(m);
  return vec3f(norm(rows[0]), norm(rows[1]), norm(rows[2])) * (1.0 + 16.0 * EPSILON);
}

// The word that the last two bits of `index` pick. Indexing a vector at run time is slow on some GPUs.
fn wordOf(row: vec4u, index: u32) -> u32 {
  let pair = select(row.xy, row.zw, (index & 2u) != 0u);
  return select(pair.x, pair.y, (index & 1u) != 0u);
}

// A world position as the sum of two floats, so that differences keep their precision far from the origin.
struct Position {
  high: vec3f,
  low: vec3f,
}

// Off by at most two roundings of the result, besides the bodies' slack.
fn difference(a: Position, b: Position) -> vec3f {
  return fixed(fixed(a.high - b.high) + fixed(a.low - b.low));
}
