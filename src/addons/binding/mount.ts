import { mat4d } from 'wgpu-matrix';
import type { Mat4Like } from '../../index.js';

export function sameTransform(a: Mat4Like, b: Mat4Like): boolean {
  for (let i = 0; i < 16; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Fixes a skinned body to its root joint, as the two stood when its shape was read. */
export class Mount {
  readonly #joint: number[];
  readonly #body: number[];
  readonly #bodyToJoint: Float64Array;

  constructor(joint: Mat4Like, body: Mat4Like) {
    this.#joint = Array.from(joint);
    this.#body = Array.from(body);
    const toJoint = mat4d.inverse(this.#joint);
    // Rounding must not make the transform projective.
    toJoint[15] = 1;
    this.#bodyToJoint = mat4d.multiply(toJoint, this.#body);
  }

  /** The body's world transform when the joint has this one. */
  bodyAt(joint: number[]): Mat4Like {
    // Rounding would set a body in motion whose joint is at rest.
    return sameTransform(joint, this.#joint) ? this.#body : mat4d.multiply(joint, this.#bodyToJoint);
  }
}
