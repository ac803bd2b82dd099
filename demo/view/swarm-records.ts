// A swarm's own buffers as three.js vertex attributes, and what a vertex shader makes of them.
import { swarmWgsl } from 'octohit/swarm';
import { attribute, uniform, wgsl, wgslFn } from 'three/tsl';
import { InstancedInterleavedBuffer, InterleavedBuffer, InterleavedBufferAttribute, Vector4 } from 'three/webgpu';
import type { BufferGeometry, Node, WebGPURenderer } from 'three/webgpu';

/** In 32-bit words, as in the WGSL struct `Projectile`. */
const RECORD = { size: 16, positionAndTimeHigh: 0, velocityAndTimeLow: 4, lifetime: 10, tag: 11 };

/** WebGPU's longest vertex stride is 2,048 bytes. */
export const MAX_RECORDS_PER_STEP = 2048 / (4 * RECORD.size);

const clockRows = [uniform(new Vector4()), uniform(new Vector4())];

/** @param clock - From `swarm.buffers()`. */
export function setClock(clock: Float32Array): void {
  clockRows.forEach(({ value }, row) => value.fromArray(clock, 4 * row));
}

const tipAndTimeLeft = wgslFn(
  `fn tipAndTimeLeft(launch: vec4f, motion: vec4f, lifetime: f32, clock0: vec4f, clock1: vec4f) -> vec4f {
    let projectile = Projectile(launch.xyz, launch.w, motion.xyz, motion.w, vec2u(), lifetime, 0u, 0.0, 0u, 0u, 0u);
    let state = projectileState(projectile, SwarmClock(clock0.xyz, clock0.w, clock1.x));
    return vec4f(state.position, select(0.0, lifetime - state.age, state.inFlight));
  }`,
  [wgsl(swarmWgsl)],
);

const motion = attribute('motion', 'vec4');
const state = tipAndTimeLeft(
  attribute('launch', 'vec4'),
  motion,
  attribute('lifetime', 'float'),
  ...clockRows,
) as Node<'vec4'>;

/** The projectile of a vertex or an instance. */
export const projectile = {
  tip: state.xyz,
  /** Nothing in this battle accelerates. */
  velocity: motion.xyz,
  /** 0 for a record that is not in flight. */
  timeLeft: state.w,
  tag: attribute('tag', 'uint'),
};

/**
 * Gives a geometry the attributes that `projectile` reads, and returns a function that points them at a buffer.
 * Never dispose of the geometry: three.js would destroy the swarm's buffer.
 */
export function readRecords(
  geometry: BufferGeometry,
  step: 'vertex' | 'instance',
  recordsPerStep: number,
  { backend }: WebGPURenderer,
): (buffer: GPUBuffer) => void {
  const Records = step === 'vertex' ? InterleavedBuffer : InstancedInterleavedBuffer;
  const stride = RECORD.size * recordsPerStep;
  // The arrays only tell three.js the types.
  const floats = new Records(new Float32Array(stride), stride);
  const words = new Records(new Uint32Array(stride), stride);
  geometry
    .setAttribute('launch', new InterleavedBufferAttribute(floats, 4, RECORD.positionAndTimeHigh))
    .setAttribute('motion', new InterleavedBufferAttribute(floats, 4, RECORD.velocityAndTimeLow))
    .setAttribute('lifetime', new InterleavedBufferAttribute(floats, 1, RECORD.lifetime))
    .setAttribute('tag', new InterleavedBufferAttribute(words, 1, RECORD.tag));
  // three.js has no public way to take a GPUBuffer. It makes none for an attribute whose entry here has one.
  const entries = backend as unknown as { get(key: InterleavedBuffer): { buffer?: GPUBuffer } };
  return (buffer) => {
    entries.get(floats).buffer = entries.get(words).buffer = buffer;
  };
}
