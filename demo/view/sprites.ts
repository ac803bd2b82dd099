import {
  cameraProjectionMatrix,
  cameraViewMatrix,
  float,
  int,
  ivec2,
  mix,
  positionGeometry,
  smoothstep,
  texture,
  uniform,
  varying,
  vec2,
  vec4,
} from 'three/tsl';
import {
  AdditiveBlending,
  DoubleSide,
  NodeMaterial,
  NormalBlending,
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  FloatType,
  Mesh,
  RGBAFormat,
  Vector3,
} from 'three/webgpu';
import type { Node, TextureNode } from 'three/webgpu';

/** Sprites in a row of the table, and numbers in a sprite. */
const ROW = 256;
const NUMBERS = 12;
const SQUARE = [0, 1, 2, 2, 1, 3];
const NO_STREAK = new Vector3();

/** The least half-width of a light on screen. */
export const MIN_PIXELS = 1.5;

/** The size of a pixel at a distance of 1. */
export const pixelSize = uniform(0.001);

const corner = varying(positionGeometry.xy);
const fromCentre = corner.length();

/** How bright each kind of sprite is across its square. */
const PROFILES = {
  glow: fromCentre.oneMinus().max(0).pow2(),
  wave: smoothstep(0.6, 0.96, fromCentre)
    .pow3()
    .mul(smoothstep(0.96, 1, fromCentre).oneMinus()),
  circle: fromCentre.sub(0.97).abs().div(fromCentre.fwidth().mul(1.2)).oneMinus().max(0),
  line: corner.y.abs().oneMinus().mul(1.5).min(1),
} satisfies Record<string, Node<'float'>>;

/** The 'circle' profile peaks this far out. */
export const CIRCLE_FILL = 0.97;

/** A sprite's position and radius, its streak and least half-width in pixels, and its colour and brightness. */
type SpriteNodes = Record<'place' | 'streak' | 'light', Node<'vec4'>>;

function spriteIn(table: TextureNode): SpriteNodes {
  const number = int(positionGeometry.z);
  const [place, streak, light] = [0, 1, 2].map((texel) =>
    table.load(ivec2(number.mod(ROW).mul(3).add(texel), number.div(ROW))),
  );
  return { place, streak, light };
}

/** For a geometry made by `squares`. */
export function spriteMaterial(profile: keyof typeof PROFILES, { place, streak, light }: SpriteNodes): NodeMaterial {
  const tail = cameraViewMatrix.mul(vec4(place.xyz, 1)).xyz;
  const along = cameraViewMatrix.mul(vec4(streak.xyz, 0)).xyz;
  const centre = tail.add(along.mul(positionGeometry.x.mul(0.5).add(0.5)));
  const onScreen = along.xy.mul(tail.z.negate()).add(tail.xy.mul(along.z)).add(vec2(1e-5, 0)).normalize();
  const depth = centre.z.negate().max(0.1);
  // Anything thinner than a pixel would flicker, so it is drawn wider and fainter.
  const width = place.w.max(depth.mul(pixelSize).mul(streak.w));
  const faintness = profile === 'line' ? float(1) : place.w.div(width).mul(smoothstep(3, 30, depth));
  const offset = onScreen.mul(positionGeometry.x).add(vec2(onScreen.y.negate(), onScreen.x).mul(positionGeometry.y));

  const material = new NodeMaterial();
  material.vertexNode = cameraProjectionMatrix.mul(vec4(centre.xy.add(offset.mul(width)), centre.z, 1));
  const glow = varying(vec4(light.xyz, light.w.mul(faintness)));
  const brightness = PROFILES[profile].mul(glow.w);
  material.fragmentNode = vec4(
    mix(
      glow.xyz,
      vec4(1).xyz,
      brightness
        .sub(profile === 'line' ? 1 : 0.6)
        .mul(0.6)
        .clamp(),
    ),
    brightness.min(1),
  );
  return Object.assign(material, {
    transparent: true,
    // Light adds up. A diagram has to keep its colour over a bright hull.
    blending: profile === 'glow' || profile === 'wave' ? AdditiveBlending : NormalBlending,
    depthWrite: false,
    side: DoubleSide,
    forceSinglePass: true,
  });
}

/** Two triangles a sprite. A vertex holds its corner of the square, and the sprite's number. */
export function squares(count: number): BufferGeometry {
  const corners = new Float32Array(12 * count);
  const indices = new Uint32Array(6 * count);
  for (let i = 0; i < count; i++) {
    corners.set([-1, -1, i, 1, -1, i, -1, 1, i, 1, 1, i], 12 * i);
    for (let j = 0; j < 6; j++) indices[6 * i + j] = 4 * i + SQUARE[j];
  }
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(corners, 3))
    .setIndex(new BufferAttribute(indices, 1));
}

const tableOf = (numbers: Float32Array): DataTexture =>
  new DataTexture(numbers, 3 * ROW, numbers.length / (NUMBERS * ROW), RGBAFormat, FloatType);

/**
 * Lights that face the camera, round or drawn out into a streak, listed afresh each frame. They are read from a
 * texture, because instances this small are slow: on a software adapter each costs as much as a draw call.
 */
export class Sprites extends Mesh<BufferGeometry, NodeMaterial> {
  private numbers = new Float32Array(NUMBERS * ROW);
  private readonly table = texture(tableOf(this.numbers));
  private listed = 0;

  /** @param minPixels - The least half-width on screen. */
  constructor(
    profile: keyof typeof PROFILES,
    private readonly minPixels = MIN_PIXELS,
  ) {
    super(squares(ROW));
    this.material = spriteMaterial(profile, spriteIn(this.table));
    this.frustumCulled = false;
  }

  shine(position: Vector3, radius: number, colour: Vector3, brightness: number, streak = NO_STREAK): void {
    const at = NUMBERS * this.listed++;
    if (at === this.numbers.length) this.grow();
    const { numbers } = this;
    position.toArray(numbers, at);
    numbers[at + 3] = radius;
    streak.toArray(numbers, at + 4);
    numbers[at + 7] = this.minPixels;
    colour.toArray(numbers, at + 8);
    numbers[at + 11] = brightness;
  }

  /** Hands this frame's sprites to the renderer, and starts the next frame's list. */
  flush(): void {
    this.geometry.setDrawRange(0, 6 * this.listed);
    this.visible = this.listed > 0;
    this.table.value.needsUpdate = true;
    this.listed = 0;
  }

  private grow(): void {
    const larger = new Float32Array(2 * this.numbers.length);
    larger.set(this.numbers);
    this.numbers = larger;
    this.table.value.dispose();
    this.table.value = tableOf(larger);
    this.geometry.dispose();
    this.geometry = squares(larger.length / NUMBERS);
  }
}
