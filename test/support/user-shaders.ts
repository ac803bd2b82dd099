// A compute shader and a fragment shader as a user of octohit/wgsl would write them. Each puts all four queries to every question.
import type { SceneShader } from 'octohit/wgsl';
import type { Point } from './random.js';

export const STAGES = ['compute', 'fragment'] as const;
export type Stage = (typeof STAGES)[number];

/** Between two groups of the user's own, so that neither 0 nor the last index can pass by luck. */
export const GROUP = 1;

/** The closest point is the one to `start`. */
export interface Question {
  start: Point;
  end: Point;
  radius?: number;
  maxDistance?: number;
  mask?: number;
  ignore?: number;
}
export interface ShaderHit {
  point: Point;
  fraction: number;
  normal: Point;
  body: number;
  localPoint: Point;
  triangle: number;
}
export interface Answer {
  segment: ShaderHit;
  sphere: ShaderHit;
  nearest: { point: Point; distance: number; faceNormal: Point; body: number; triangle: number };
  isBlocked: boolean;
}

const ANSWER_ROWS = 9;
/** What a texture's row takes in a buffer. The compute shader spaces its answers alike. */
const ANSWER_BYTES = 256;

/** The engine's own shaders have most of these names, and `distance` and `step` hide built-in functions. */
const COMMON = `
const EPSILON = 7;
override EXACT: u32 = 1u;
struct Body { start: vec4f, end: vec4f, mask: u32, ignore: u32 }
fn distance(found: OctohitNearest) -> vec4u { return bitcast<vec4u>(vec4f(found.point, found.distance)); }
fn step(vector: vec3f, word: u32) -> vec4u { return vec4u(bitcast<vec3u>(vector), word); }

fn searchCast(it: Body) -> array<vec4u, ${ANSWER_ROWS}> {
  let a = octohitCast(it.start.xyz, it.end.xyz, it.mask, it.ignore);
  let near = octohitClosestPoint(it.start.xyz, it.end.w, it.mask, it.ignore);
  let b = octohitCastSphere(it.start.xyz, it.end.xyz, it.start.w, it.mask, it.ignore);
  let isBlocked = octohitIsBlocked(it.start.xyz, it.end.xyz, it.mask, it.ignore);
  return array(
    step(a.point, bitcast<u32>(a.fraction)), step(a.normal, a.body), step(a.localPoint, a.triangle),
    step(b.point, bitcast<u32>(b.fraction)), step(b.normal, b.body), step(b.localPoint, b.triangle),
    distance(near), step(near.faceNormal, near.body), vec4u(near.triangle, u32(isBlocked), EXACT, EPSILON),
  );
}`;

/** With the engine's three, its five storage buffers are all that WebGPU's default limit allows. */
const COMPUTE = `
@group(0) @binding(0) var<storage, read> nodes: array<vec4f>;
@group(0) @binding(1) var<storage, read> triangles: array<vec4f>;
@group(0) @binding(2) var<storage, read> bodies: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> output: array<vec4u>;
@group(2) @binding(0) var<storage, read_write> effort: atomic<u32>;

@compute @workgroup_size(32) fn main() {
  let i = atomicAdd(&effort, 1u);
  if (3u * i >= arrayLength(&nodes)) { return; }
  var rows = searchCast(Body(nodes[3u * i], triangles[3u * i + 1u], bodies[3u * i + 2u].x, bodies[3u * i + 2u].y));
  for (var row = 0u; row < ${ANSWER_ROWS}u; row++) { output[${ANSWER_BYTES / 16}u * i + row] = rows[row]; }
}`;

/** Its one storage buffer is all that compatibility mode leaves. */
const FRAGMENT = `
@group(0) @binding(0) var<storage, read> scene: array<Body>;

@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4u {
  var rows = searchCast(scene[u32(pixel.y)]);
  // A derivative, such as textureSample takes, compiles only if the queries leave control flow uniform.
  return rows[u32(pixel.x)] * u32(round(abs(dpdx(pixel.x))));
}`;

function layoutOf(device: GPUDevice, visibility: number, types: GPUBufferBindingType[]): GPUBindGroupLayout {
  return device.createBindGroupLayout({
    entries: types.map((type, binding) => ({ binding, visibility, buffer: { type } })),
  });
}

function groupOf(device: GPUDevice, layout: GPUBindGroupLayout, buffers: GPUBuffer[]): GPUBindGroup {
  return device.createBindGroup({
    layout,
    entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })),
  });
}

/** Encodes the work that fills `output`, and returns what it made for that. */
type Encode = (
  encoder: GPUCommandEncoder,
  scene: GPUBindGroup,
  job: { input: GPUBuffer; output: GPUBuffer; count: number },
) => { destroy(): void };

async function compileCompute(device: GPUDevice, shader: SceneShader): Promise<Encode> {
  const READ = 'read-only-storage';
  const own = layoutOf(device, GPUShaderStage.COMPUTE, [READ, READ, READ, 'storage']);
  const counting = layoutOf(device, GPUShaderStage.COMPUTE, ['storage']);
  const pipeline = await device.createComputePipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [own, shader.layout, counting] }),
    compute: { module: device.createShaderModule({ code: shader.code + COMMON + COMPUTE }) },
  });
  return (encoder, scene, { input, output, count }) => {
    const counter = device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE });
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, groupOf(device, own, [input, input, input, output]));
    pass.setBindGroup(GROUP, scene);
    pass.setBindGroup(2, groupOf(device, counting, [counter]));
    pass.dispatchWorkgroups(Math.ceil(count / 32));
    pass.end();
    return counter;
  };
}

async function compileFragment(device: GPUDevice, shader: SceneShader): Promise<Encode> {
  const format = 'rgba32uint';
  const own = layoutOf(device, GPUShaderStage.FRAGMENT, ['read-only-storage']);
  const module = device.createShaderModule({ code: shader.code + COMMON + FRAGMENT });
  const pipeline = await device.createRenderPipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [own, shader.layout] }),
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  return (encoder, scene, { input, output, count }) => {
    const size = [ANSWER_ROWS, count];
    const texture = device.createTexture({
      size,
      format,
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
    });
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, groupOf(device, own, [input]));
    pass.setBindGroup(GROUP, scene);
    pass.draw(3);
    pass.end();
    encoder.copyTextureToBuffer({ texture }, { buffer: output, bytesPerRow: ANSWER_BYTES }, size);
    return texture;
  };
}

function packQuestions(questions: Question[]): ArrayBuffer {
  const floats = new Float32Array(12 * questions.length);
  const words = new Uint32Array(floats.buffer);
  questions.forEach(({ start, end, radius = 0, maxDistance = 3e38, mask = 0xffffffff, ignore = 0 }, i) => {
    floats.set([...start, radius, ...end, maxDistance], 12 * i);
    words.set([mask, ignore], 12 * i + 8);
  });
  return floats.buffer;
}

function unpackAnswer(bytes: ArrayBuffer): Answer {
  const [floats, words] = [new Float32Array(bytes), new Uint32Array(bytes)];
  if (words[34] !== 1 || words[35] !== 7) throw new Error("the user's shader did not run");
  const vector = (at: number): Point => [floats[at], floats[at + 1], floats[at + 2]];
  const hit = (at: number): ShaderHit => ({
    point: vector(at),
    fraction: floats[at + 3],
    normal: vector(at + 4),
    body: words[at + 7],
    localPoint: vector(at + 8),
    triangle: words[at + 11],
  });
  const nearest = {
    point: vector(24),
    distance: floats[27],
    faceNormal: vector(28),
    body: words[31],
    triangle: words[32],
  };
  return { segment: hit(0), sphere: hit(12), nearest, isBlocked: words[33] === 1 };
}

/** Submits before it returns. */
export type Ask = (scene: GPUBindGroup, questions: Question[]) => Promise<Answer[]>;

/** Compiling is slow, and a pipeline serves every scene shader of its device and group. */
const compiled = new WeakMap<GPUDevice, Partial<Record<Stage, Promise<Encode>>>>();

export async function userShader(device: GPUDevice, shader: SceneShader, stage: Stage = 'compute'): Promise<Ask> {
  const stages = compiled.get(device) ?? {};
  compiled.set(device, stages);
  const encode = await (stages[stage] ??= (stage === 'compute' ? compileCompute : compileFragment)(device, shader));
  return async (scene, questions) => {
    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const packed = packQuestions(questions);
    const size = ANSWER_BYTES * questions.length;
    const input = device.createBuffer({ size: packed.byteLength, usage: STORAGE | COPY_DST });
    const output = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
    const staging = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
    device.queue.writeBuffer(input, 0, packed);
    const encoder = device.createCommandEncoder();
    const scratch = encode(encoder, scene, { input, output, count: questions.length });
    encoder.copyBufferToBuffer(output, 0, staging, 0, size);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    const bytes = staging.getMappedRange().slice(0);
    for (const resource of [input, output, staging, scratch]) resource.destroy();
    return questions.map((_, i) => unpackAnswer(bytes.slice(ANSWER_BYTES * i, ANSWER_BYTES * (i + 1))));
  };
}
