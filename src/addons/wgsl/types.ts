/** Where a scene shader's bindings go. */
export interface SceneShaderOptions {
  /** The index of a bind group that the caller's shader leaves free. */
  group: number;
}

/** WGSL for queries, and the GPU's copy of a world that they search. */
export interface SceneShader {
  /**
   * To put before the caller's WGSL. Every name in it starts with "octohit", in some letter case. It declares:
   *
   * ```text
   * struct OctohitHit { point: vec3f, fraction: f32, normal: vec3f, body: u32, localPoint: vec3f, triangle: u32 }
   * struct OctohitNearest { point: vec3f, distance: f32, faceNormal: vec3f, body: u32, triangle: u32 }
   * fn octohitCast(start: vec3f, end: vec3f, mask: u32, ignore: u32) -> OctohitHit
   * fn octohitCastSphere(start: vec3f, end: vec3f, radius: f32, mask: u32, ignore: u32) -> OctohitHit
   * fn octohitIsBlocked(start: vec3f, end: vec3f, mask: u32, ignore: u32) -> bool
   * fn octohitClosestPoint(point: vec3f, maxDistance: f32, mask: u32, ignore: u32) -> OctohitNearest
   * ```
   *
   * `octohitIsBlocked` is a cast in mode 'any'. Bodies stand at `transform`, without margins. A miss has body 0.
   * Precision is that of `castBuffers`. One shader may call any of them, any number of times.
   */
  readonly code: string;
  /** Three read-only storage buffers and one uniform buffer, for the compute and fragment stages. */
  readonly layout: GPUBindGroupLayout;
  /**
   * Uploads what changed in the world. Call it before encoding each frame, and set the result at `group`. The result
   * shows the world as it is now to all work that is submitted before the next `update` or `destroy`. Throws if the
   * world is destroyed or has left the device, and once after an upload has failed.
   */
  update(): GPUBindGroup;
  /** Frees its copy of the world. Work that is already submitted finishes. */
  destroy(): void;
}
