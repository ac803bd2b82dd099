struct CastSegment {
  start: vec3f,
  radius: f32,
  end: vec3f,
  ignore: u32,
}

struct CastHit {
  point: vec3f,
  fraction: f32,
  normal: vec3f,
  body: u32,
  localPoint: vec3f,
  triangle: u32,
}
