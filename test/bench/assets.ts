import { generatedAssets } from '../../demo/bench/suite/generated-assets.js';
import type { Assets } from '../../demo/bench/suite/types.js';
import { hasSharedData } from '../support/shared-data.js';
import { hasDragon, loadDragon, loadSharedMesh, loadSharedParts } from '../support/shared-meshes.js';

const SHIPS = ['dispatcher', 'challenger', 'imperial', 'insurgent'];
/** The smallest size at which each of the package's resolutions is used. Each has about a quarter of the one before. */
const DRAGON_SIZES = [1, 0.2, 0.05, 0];

const loadMesh = (name: string) => loadSharedMesh(`${name}.glb`);

async function loadAssembly() {
  const parts = await loadSharedParts('assembly-so101-arm.glb');
  return {
    shapes: parts.map(({ shape }) => shape),
    poses: new Float64Array(parts.flatMap(({ transform }) => transform)),
    // The file has a node for the base and one for each link, in a chain.
    links: parts.map(({ ancestors }) => ancestors.length - 1),
    joints: parts.reduce((a, b) => (a.ancestors.length > b.ancestors.length ? a : b)).ancestors.slice(1),
  };
}

async function loadWrist() {
  const { shapes } = await loadAssembly();
  return shapes.reduce((finest, shape) => (shape.indices.length > finest.indices.length ? shape : finest));
}

export function nodeAssets(size: number): Assets {
  let dragon, ships;
  const loadDragonOnce = async () => (dragon ??= loadDragon(1 + DRAGON_SIZES.findIndex((least) => size >= least)));
  const [dragonName, dragonOrKnot] = hasDragon()
    ? ["npm's Stanford dragon", loadDragonOnce]
    : ['a generated knot in place of the dragon', generatedAssets(size).dragon];
  if (!hasSharedData) {
    const description = `generated stand-ins, because OCTOHIT_DATA is not set, and ${dragonName}`;
    return { ...generatedAssets(size), description, dragon: dragonOrKnot };
  }
  return {
    description: `those in OCTOHIT_DATA and ${dragonName}; generated meshes for overlap, triangles, twins and the slow cases`,
    level: () => loadMesh('level-zdm2'),
    town: () => loadMesh('level-truck-town'),
    dragon: dragonOrKnot,
    grounds: async () => ({ dungeon: await loadSharedMesh('level-dungeon.obj'), level: await loadMesh('level-zdm2') }),
    ships: () => (ships ??= Promise.all(SHIPS.map((ship) => loadMesh(`ship-${ship}`)))),
    assembly: loadAssembly,
    casting: () => loadSharedMesh('cad-so101-base.stl'),
    wrist: loadWrist,
  };
}
