import type { SwarmBuffers } from 'octohit/swarm';
import {
  cameraProjectionMatrix,
  cameraViewMatrix,
  hash,
  instanceIndex,
  positionGeometry,
  uint,
  uniform,
  uniformArray,
  varying,
  vec4,
} from 'three/tsl';
import { BufferGeometry, Group, InstancedBufferGeometry, Mesh, NodeMaterial, Points, Vector3 } from 'three/webgpu';
import type { WebGPURenderer } from 'three/webgpu';
import { brightnessOf, FADE_TIME, LOOKS } from './bolts.js';
import { MIN_PIXELS, pixelSize, spriteMaterial, squares } from './sprites.js';
import { MAX_RECORDS_PER_STEP, projectile, readRecords, setClock } from './swarm-records.js';

/** About this many are drawn as bolts, like tracer rounds. More would only be a glare, so the rest are specks. */
const MAX_BOLTS = 30_000;
/** The area that all specks hide between them, in square world units. */
const SPECK_COVER = 5000;
/** Below the least, a speck would round to nothing in eight bits. */
const SPECK_OPACITY = { least: 0.02, most: 0.5 };

const STROKES_EACH = Math.max(...LOOKS.map(({ strokes }) => strokes.length));
const colours = uniformArray<'vec3'>(LOOKS.map(({ colour }) => colour));
/** Radius, gain and trail. Zeros fill the places of the strokes that a look lacks. */
const strokeTable = uniformArray<'vec3'>(
  LOOKS.flatMap(({ strokes }) =>
    Array.from({ length: STROKES_EACH }, (_, i) => {
      const { radius = 0, gain = 0, trail = 0 } = strokes.at(i) ?? {};
      return new Vector3(radius, gain, trail);
    }),
  ),
);
const boltBrightness = uniform(1);
/** Of the instances, the share that is drawn. */
const boltChance = uniform(1);
const speckArea = uniform(0);
const fade = projectile.timeLeft.div(FADE_TIME).min(1);

function boltMaterial(): NodeMaterial {
  const stroke = strokeTable.element(projectile.tag.mul(STROKES_EACH).add(uint(positionGeometry.z)));
  const [radius, gain, trail] = [stroke.x, stroke.y, stroke.z];
  // 0 shrinks the sprite to a point.
  const shown = projectile.timeLeft.mul(gain).sign().mul(hash(instanceIndex).lessThanEqual(boltChance).toFloat());
  return spriteMaterial('glow', {
    place: vec4(projectile.tip, radius.mul(shown)),
    streak: vec4(projectile.velocity.mul(trail.negate()), MIN_PIXELS).mul(shown),
    light: vec4(colours.element(projectile.tag), boltBrightness.mul(gain).mul(fade)),
  });
}

/** Specks cover what is behind them instead of adding light, so a crowd of them tends to its colour, not to white. */
function speckMaterial(): NodeMaterial {
  const inView = cameraViewMatrix.mul(vec4(projectile.tip, 1));
  const opacity = speckArea.div(inView.z.mul(pixelSize).pow2()).clamp(SPECK_OPACITY.least, SPECK_OPACITY.most);
  const outOfSight = vec4(0, 0, -1, 1);
  return Object.assign(new NodeMaterial(), {
    vertexNode: projectile.timeLeft.greaterThan(0).select(cameraProjectionMatrix.mul(inView), outOfSight),
    fragmentNode: varying(vec4(colours.element(projectile.tag).mul(0.8), opacity.mul(fade))),
    transparent: true,
    depthWrite: false,
  });
}

/** An object in the scene that draws from whichever buffer it was last given. */
interface Reader<Drawn> {
  object: Drawn;
  read: (buffer: GPUBuffer) => void;
}

/** Draws every projectile straight from the swarm's buffers, in the scene's own pass and against its depth. */
export class SwarmPicture extends Group {
  private readonly materials = { bolts: boltMaterial(), specks: speckMaterial() };
  /** By part of the swarm, and for bolts by stride as well. */
  private readonly bolts: Record<string, Reader<Mesh<InstancedBufferGeometry>>> = {};
  private readonly specks: Reader<Points>[] = [];

  constructor(private readonly renderer: WebGPURenderer) {
    super();
  }

  /** Call it just before each render: a step may replace the buffers. */
  show(buffers: SwarmBuffers | undefined, inFlight: number): void {
    for (const child of this.children) child.visible = false;
    if (!buffers || inFlight === 0) return;
    setClock(buffers.clock);
    const boltShare = Math.min(1, MAX_BOLTS / inFlight);
    boltBrightness.value = brightnessOf(boltShare * inFlight);
    speckArea.value = (SPECK_COVER * (1 - boltShare)) / inFlight;
    // Neighbouring records were fired together, so bolts are spread over them all. Each stride needs a pipeline.
    const stride = Math.min(MAX_RECORDS_PER_STEP, 2 ** Math.floor(Math.log2(1 / boltShare)));
    boltChance.value = boltShare * stride;

    buffers.parts.forEach(({ buffer, count }, part) => {
      const bolts = (this.bolts[`${part} ${stride}`] ??= this.addBolts(stride));
      bolts.read(buffer);
      bolts.object.geometry.instanceCount = Math.ceil(count / stride);
      bolts.object.visible = true;
      if (boltShare === 1) return;
      const specks = (this.specks[part] ??= this.addSpecks());
      specks.read(buffer);
      specks.object.geometry.setDrawRange(0, count);
      specks.object.visible = true;
    });
  }

  private addBolts(stride: number): Reader<Mesh<InstancedBufferGeometry>> {
    const { index, attributes } = squares(STROKES_EACH);
    const geometry = new InstancedBufferGeometry().setIndex(index).setAttribute('position', attributes.position);
    const object = Object.assign(new Mesh(geometry, this.materials.bolts), { frustumCulled: false });
    this.add(object);
    return { object, read: readRecords(geometry, 'instance', stride, this.renderer) };
  }

  private addSpecks(): Reader<Points> {
    const geometry = new BufferGeometry();
    // Under every light.
    const object = Object.assign(new Points(geometry, this.materials.specks), {
      frustumCulled: false,
      renderOrder: -1,
    });
    this.add(object);
    return { object, read: readRecords(geometry, 'vertex', 1, this.renderer) };
  }
}
