/** Three numbers: a plain array, or a wgpu-matrix or gl-matrix vector. */
export type Vec3Like = ArrayLike<number>;

/** Sixteen numbers, column-major. Any invertible affine map: uneven, mirrored and sheared scale too. */
export type Mat4Like = ArrayLike<number>;

/** A point or direction in a result. */
export type Vec3 = [x: number, y: number, z: number];

/** Three corners. A degenerate triangle is the segment or point that it collapses to. */
export type Triangle = readonly [Vec3Like, Vec3Like, Vec3Like];

/** A solid ball. */
export interface Sphere {
  center: Vec3Like;
  radius: number;
}

/** A solid box, axis-aligned before its optional transform. */
export interface Box {
  min: Vec3Like;
  max: Vec3Like;
  transform?: Mat4Like | undefined;
}
