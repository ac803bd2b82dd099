import type { Clearance } from '../../index.js';
import { enclosureOf } from '../../mesh/enclosure.js';
import type { Body } from '../../scene/body.js';
import { cellsOf, CutFinder } from './cells.js';
import { Farthest, type Cell } from './farthest.js';
import { Surface } from './surface.js';
import type { Clash } from './types.js';

/** How far the search may fall short, as shares of the tolerance and of the depth. With the blur, a tenth and a hundredth. */
const OF_TOLERANCE = 0.09;
const OF_DEPTH = 0.009;
/** The blur, as a share of the tolerance. It is at least some times what float64 can tell. */
const BLUR = 2 ** -10;
const SLACKS = 16;

export function judgePair(clearance: Clearance, a: Body, b: Body, tolerance: number): Clash {
  const { bodyA, bodyB, distance } = clearance;
  const surfaces = [new Surface(a), new Surface(b)];
  const blur = BLUR * tolerance + SLACKS * (a.slack + b.slack);
  const shortfall = Math.max(OF_TOLERANCE * tolerance, 4 * blur);
  const deepest = new Farthest({
    isInside: true,
    blur,
    tolerance,
    needed: (depth) => depth + Math.max(shortfall, OF_DEPTH * depth),
  });
  // A part may reach in through a hole without touching anything.
  if (clearance.kind !== 'apart' || surfaces.some((surface) => surface.hasHoles)) {
    const finder = new CutFinder();
    finder.begin(a, b);
    if (clearance.kind === 'meeting') finder.search();
    surfaces.forEach((surface, side) => {
      const other = surfaces[1 - side];
      if (enclosureOf(other.body.mesh).holdsPoints)
        deepest.search(cellsOf(surface, other, finder.cuts[side], blur / 2), other);
    });
  }
  const depth = deepest.distance;

  function kind(): Clash['kind'] {
    if (depth > tolerance) return 'hard';
    if (distance > tolerance) return 'near';
    if (areDuplicates(surfaces, tolerance, blur)) return 'duplicate';
    const isClosed = ({ mesh }: Body): boolean => enclosureOf(mesh).isClosed;
    return clearance.kind === 'meeting' && !isClosed(a) && !isClosed(b) ? 'hard' : 'touching';
  }
  return { bodyA, bodyB, kind: kind(), depth, distance, point: deepest.point ?? clearance.pointA };
}

function areDuplicates(surfaces: Surface[], tolerance: number, blur: number): boolean {
  const bar = (1 + OF_DEPTH) * tolerance + 4 * blur;
  const farthest = new Farthest({
    isInside: false,
    blur,
    tolerance,
    needed: (distance) => (distance > tolerance ? Infinity : bar),
  });
  surfaces.forEach((surface, side) => farthest.search(allOf(surface), surfaces[1 - side]));
  return farthest.distance <= tolerance;
}

function* allOf(surface: Surface): Generator<Cell> {
  const region = { counts: true };
  for (let triangle = 0; triangle < surface.body.mesh.solidCount; triangle++)
    yield { polygon: surface.cornersOf(triangle), region };
}
