// A triangle's normal to one rounding, without float64. docs/error-bounds.md has the bound, and says which need the CPU.

import package::geometry::arithmetic::{fixed, largest, scaleFor};

// A difference of two corners, scaled to about 1, in parts whose larger products are exact.
struct Edge {
  coarse: vec3f,
  middle: vec3f,
  fine: vec3f,
}

fn edgeBetween(a: vec3f, b: vec3f) -> Edge {
  let bIsLarger = abs(b) > abs(a);
  let rounded = fixed(b - a);
  let lost = fixed(select(b, -a, bIsLarger) - fixed(rounded - select(-a, b, bIsLarger)));
  let scale = scaleFor(largest(abs(rounded)));
  let whole = fixed(rounded * scale);
  let coarse = fixed(round(whole * 0x1p10f) * 0x1p-10f);
  let rest = fixed(whole - coarse);
  let middle = fixed(round(rest * 0x1p21f) * 0x1p-21f);
  return Edge(coarse, middle, fixed(fixed(rest - middle) + lost * scale));
}

// Its first twelve bits, so that the product of two is exact.
fn shortened(v: vec3f) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(v) & vec3u(0xfffff000u));
}

fn normalOf(a: vec3f, b: vec3f, c: vec3f) -> vec3f {
  let u = edgeBetween(a, b);
  let v = edgeBetween(a, c);
  let first = fixed(cross(u.coarse, v.coarse));
  let second = fixed(cross(u.coarse, v.middle) + cross(u.middle, v.coarse));
  let third = fixed(cross(u.coarse, v.fine) + cross(u.middle, v.middle + v.fine) + cross(u.fine, v.coarse + v.middle));
  let head = fixed(first + second);
  let rough = fixed(head + third);
  let top = shortened(rough);
  let rest = fixed(fixed(head - top) + fixed(second - fixed(head - first)) + third);
  let scale = vec3f(inverseSqrt(max(dot(rough, rough), 0x1p-60f)));
  let shortScale = shortened(scale);
  return fixed(top * shortScale) + fixed(top * fixed(scale - shortScale) + rest * scale);
}
