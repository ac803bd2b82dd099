import { sphereShape, type BodyId, type buildMesh } from 'octohit';
import { Matrix4 } from 'three';
import { pairKey, type OverlapJob, type PairAnswer, type Runner } from '../types.js';
import type { Stage } from './octohit-stage.js';

const [PROPS, PROBE] = [1, 2];
/** As near to a point as a body can be: a triangle without area meets nothing. */
const SPECK = Float32Array.of(0, 0, 0, 1e-4, 0, 0, 0, 1e-4, 0);

function answerOf(stage: Stage, bodies: Iterable<BodyId>): PairAnswer {
  const placeOf = stage.placeFinder();
  return { kind: 'pairs', pairs: new Map(Array.from(bodies, (body) => [pairKey(placeOf(body)), 0])) };
}

export function overlaps(stage: Stage, { center, radius }: OverlapJob): Runner {
  stage.fill();
  const query = { points: center, shape: sphereShape(radius) };
  let bodies: Uint32Array;
  return {
    async run() {
      const found = await stage.query((world) => world.findOverlaps(query));
      bodies = stage.time(() => found.body);
    },
    answer: () => answerOf(stage, bodies),
  };
}

/** The same question for a version without overlaps: which bodies are within the radius of a point-like body. */
export function overlapsByClearance(stage: Stage, { center, radius }: OverlapJob, build: typeof buildMesh): Runner {
  const { world, ids } = stage;
  stage.fill();
  for (const id of ids) world.updateBody(id, { layers: PROPS, mask: PROBE });
  const probe = world.addBody(build({ positions: SPECK }), { layers: PROBE, mask: PROPS });
  const place = new Matrix4().setPosition(center[0], center[1], center[2]).elements;
  let bodies: BodyId[];
  return {
    async run() {
      stage.time(() => world.setTransform(probe, place));
      const found = await stage.query(() => world.findClearances({ within: radius }));
      bodies = found.map(({ bodyA, bodyB }) => (bodyA === probe ? bodyB : bodyA));
    },
    answer: () => answerOf(stage, bodies),
  };
}
