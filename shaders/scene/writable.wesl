// The scene's buffers, for the kernels that bring them up to date.

@group(0) @binding(1) var<storage, read_write> nodeRows: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> triangleRows: array<vec4u>;

// The job's stamp takes this count in, so an update that never ran is noticed.
fn countUpdate() {
  nodeRows[0].x += 1u;
}
