import type { BodyId, CastHit, Vec3, Vec3Like } from '../../index.js';

/** A character's size and abilities. */
export interface CharacterOptions {
  radius: number;
  /** With both caps. */
  height: number;
  /** Of its feet: the capsule's lowest point. */
  position: Vec3Like;
  /** Of any length. Default [0, 1, 0]. */
  up?: Vec3Like | undefined;
  /** The highest step that it climbs. Default: `radius`. */
  stepHeight?: number | undefined;
  /** How far a move lowers it to keep it on the ground. Default: `radius`. */
  snapDistance?: number | undefined;
  /** The steepest ground that it stands on and walks up, in radians. Default 45 degrees. */
  maxSlope?: number | undefined;
  /** The gap that it keeps. Default: a twentieth of `radius`. */
  skin?: number | undefined;
  /** The layers that stop it. Default: all. */
  mask?: number | undefined;
  /** Its own body, if it has one. */
  ignore?: BodyId | undefined;
}

/** What a character stands on. */
export interface Ground {
  body: BodyId;
  triangle: number;
  /** Unit, in world space, and never steeper than `maxSlope`. On a step's edge it is that of the step's top. */
  normal: Vec3;
}

/** What came of a move. */
export interface CharacterMove {
  /** The whole change of `position`, with the ride on a platform and the way out of an overlap. */
  travel: Vec3;
  /** What stopped or turned it, in order: walls, ceilings and the ground that it landed on. */
  hits: CastHit[];
}
