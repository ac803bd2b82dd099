import type { SwarmBuffers } from 'octohit/swarm';
import {
  cameraProjectionMatrix,
  cameraViewMatrix,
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
import { projectile, readRecords, setClock } from './swarm-records.js';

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
const speckArea = uniform(0);
const fade = projectile.timeLeft.div(FADE_TIME).min(1);

function boltMaterial(): NodeMaterial {
  const stroke = strokeTable.element(projectile.tag.mul(STROKES_EACH).add(uint(positionGeometry.z)));
  const [radius, gain, trail] = [stroke.x, stroke.y, stroke.z];
  // 0 shrinks the sprite to a point.
  const shown = projectile.timeLeft.mul(gain).sign();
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

/** What draws one of the swarm's buffers. */
interface PartPicture {
  bolts: Mesh<InstancedBufferGeometry>;
  specks: Points;
  read(buffer: GPUBuffer): void;
}

/** Draws every projectile straight from the swarm's buffers, in the scene's own pass and against its depth. */
export class SwarmPicture extends Group {
  private readonly materials = { bolts: boltMaterial(), specks: speckMaterial() };
  private readonly pictures: PartPicture[] = [];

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
    speckArea.value = SPECK_COVER / inFlight;

    // Ships fire in turns, so the first records are a fair sample.
    let boltsLeft = Math.ceil(boltShare * buffers.parts.reduce((sum, { count }) => sum + count, 0));
    buffers.parts.forEach(({ buffer, count }, index) => {
      const picture = (this.pictures[index] ??= this.addPart());
      const boltCount = Math.min(count, boltsLeft);
      boltsLeft -= boltCount;
      picture.read(buffer);
      picture.bolts.geometry.instanceCount = boltCount;
      picture.bolts.visible = boltCount > 0;
      picture.specks.geometry.setDrawRange(boltCount, count - boltCount);
      picture.specks.visible = boltCount < count;
    });
  }

  private addPart(): PartPicture {
    const { renderer, materials } = this;
    const shape = squares(STROKES_EACH);
    const instances = new InstancedBufferGeometry().setIndex(shape.index);
    const bolts = new Mesh(instances.setAttribute('position', shape.attributes.position), materials.bolts);
    const specks = new Points(new BufferGeometry(), materials.specks);
    const readers = [
      readRecords(bolts.geometry, 'instance', renderer),
      readRecords(specks.geometry, 'vertex', renderer),
    ];
    bolts.frustumCulled = specks.frustumCulled = false;
    // Under every light.
    specks.renderOrder = -1;
    this.add(bolts, specks);
    return { bolts, specks, read: (buffer) => readers.forEach((read) => read(buffer)) };
  }
}
