import package::geometry::arithmetic::{absolute, cofactors, norm, scaledToOne, unit};

struct Triangle {
  a: vec3f,
  b: vec3f,
  c: vec3f,
  // Of its plane: unit, and not always to the front once it has been mapped.
  normal: vec3f,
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

fn heights(t: Triangle, direction: vec3f) -> vec3f {
  return vec3f(dot(t.a, direction), dot(t.b, direction), dot(t.c, direction));
}
