/** STORAGE is the only usage that the two buffers must have. */
export interface GpuCastQuery {
  /** 32 bytes each, all finite: start vec3f, radius f32, end vec3f, ignore u32. */
  segments: GPUBuffer;
  /**
   * 48 bytes each, one per segment: point vec3f, fraction f32, normal vec3f, body u32, localPoint vec3f,
   * triangle u32. A miss has body NO_BODY and fraction 1.
   */
  hits: GPUBuffer;
  count: number;
  mask?: number | undefined;
  marginMask?: number | undefined;
  moving?: boolean | undefined;
}
