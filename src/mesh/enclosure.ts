// Which of a mesh's triangles enclose something, and which way they face. It is worked out at the first need.

import { boxArea } from '../tree/box.js';
import { DeformedMesh } from './deform/deformed-mesh.js';
import { isSealed } from './deform/seams.js';
import type { MeshData } from './mesh-data.js';
import { openingArea } from './opening-area.js';
import { PartTree } from './part-tree.js';
import { excessAlong, Patches } from './patches.js';
import { indicesWhere, Topology } from './topology.js';

export interface Enclosure {
  readonly isClosed: boolean;
  /** By place: what a triangle counts for in a winding number. 1 as it is wound, -1 turned, 0 in an open sheet. */
  readonly facings: Int8Array;
  /** Whether any triangle counts. */
  readonly holdsPoints: boolean;
  /** The edges round the holes in what counts, as the places in `triangles` of their start and their end. */
  readonly rim: Uint32Array;
  readonly parts: PartTree;
}

/** A surface whose openings come to more than this share of its area is a sheet, not a solid with holes. */
const MOST_OPEN = 0.06;
/** The fewest triangles that can enclose anything. */
const TETRAHEDRON = 4;
const NO_GROUP = -1;

const enclosures = /* @__PURE__ */ new WeakMap<MeshData, Enclosure>();

export function enclosureOf(mesh: MeshData): Enclosure {
  let enclosure = enclosures.get(mesh);
  if (!enclosure)
    enclosures.set(mesh, (enclosure = mesh instanceof DeformedMesh ? ofDeformed(mesh) : findEnclosure(mesh)));
  return enclosure;
}

/** One that is sealed is spared the search, which takes about as long as building it would. */
function ofDeformed(mesh: DeformedMesh): Enclosure {
  if (!isSealed(mesh)) return enclosureOf(mesh.rigid);
  return {
    isClosed: mesh.solidCount > 0,
    facings: new Int8Array(mesh.solidCount).fill(1),
    holdsPoints: mesh.solidCount > 0,
    rim: new Uint32Array(0),
    get parts() {
      return enclosureOf(mesh.rigid).parts;
    },
  };
}

function findEnclosure(mesh: MeshData): Enclosure {
  const topology = new Topology(mesh);
  const { places } = topology;
  const hasArea = (triangle: number): boolean => places[triangle] < mesh.solidCount;
  const parts = topology.findParts(hasArea);
  const samples = indicesWhere(places.length, (triangle) => hasArea(triangle) && parts.leaderOf(triangle) === triangle);
  const facings = new Int8Array(places.length).fill(1);
  let rim = findRim(topology, () => 1);
  if (rim.length > 0) {
    const patches = new Patches(topology, mesh.triangles);
    const byRank = patches.findFacings(findSheets(mesh, topology, patches));
    places.forEach((place, triangle) => (facings[place] = byRank[triangle]));
    rim = findRim(topology, (triangle) => byRank[triangle]);
  }
  return {
    isClosed: mesh.solidCount > 0 && topology.isClosed,
    facings,
    holdsPoints: facings.subarray(0, mesh.solidCount).some(Boolean),
    rim,
    parts: new PartTree(
      mesh,
      samples.map((triangle) => places[triangle]),
    ),
  };
}

function findRim(topology: Topology, facingOf: (triangle: number) => number): Uint32Array {
  const rim: number[] = [];
  for (let edge = 0; edge < topology.edgeCount; edge++) {
    const excess = excessAlong(topology, edge, facingOf);
    for (let i = 0; i < Math.abs(excess); i++) rim.push(...(excess > 0 ? endsOf : reversedEndsOf)(topology, edge));
  }
  return Uint32Array.from(rim);
}

function endsOf(topology: Topology, edge: number): number[] {
  const side = topology.side(edge, 0);
  return [4 * topology.vertices[side], 4 * topology.endOf(side)];
}

function reversedEndsOf(topology: Topology, edge: number): number[] {
  return endsOf(topology, edge).reverse();
}

/** By patch, 1 for those that are nearly closed neither by themselves, nor with their part, nor with all the rest. */
function findSheets(mesh: MeshData, topology: Topology, patches: Patches): Uint8Array {
  const isSheet = patches.findLoose();

  function keepSolids(groupOfPatch: (patch: number) => number, largestArea: number): void {
    const groups = new Int32Array(isSheet.length).map((_, patch) => (isSheet[patch] ? groupOfPatch(patch) : NO_GROUP));
    const areas = new Float64Array(groups.length);
    const sizes = new Uint32Array(groups.length);
    patches.ofTriangle.forEach((patch, triangle) => {
      if (!isSheet[patch]) return;
      areas[groups[patch]] += patches.areas[triangle];
      sizes[groups[patch]]++;
    });
    const isOpen = sizes.map((size) => +(size < TETRAHEDRON));
    const outlines = findOutlines(topology, (edge, i) => {
      const group = groups[patches.at(edge, i)];
      return isOpen[group] ? NO_GROUP : group;
    });
    for (const [group, ends] of outlines) {
      isOpen[group] = +(openingArea(mesh.triangles, ends) > MOST_OPEN * Math.min(areas[group], largestArea));
    }
    groups.forEach((group, patch) => (isSheet[patch] &&= isOpen[group]));
  }

  keepSolids((patch) => patch, Infinity);
  const parts = topology.findParts((triangle) => isSheet[patches.ofTriangle[triangle]] === 1);
  keepSolids((patch) => parts.leaderOf(patch), Infinity);
  // Many sheets hide each other's openings, so together they count for no more area than their box has.
  keepSolids(() => 0, 2 * boxArea(mesh.box, 0));
  return isSheet;
}

/** For each group, the ends of the edges at which it has an odd number of triangles. */
function findOutlines(topology: Topology, groupAt: (edge: number, i: number) => number): Map<number, number[]> {
  const outlines = new Map<number, number[]>();
  const odd = new Set<number>();
  for (let edge = 0; edge < topology.edgeCount; edge++) {
    const count = topology.sideCount(edge);
    // Such an edge is inside a patch.
    if (count === 2) continue;
    for (let i = 0; i < count; i++) if (!odd.delete(groupAt(edge, i))) odd.add(groupAt(edge, i));
    for (const group of odd) {
      odd.delete(group);
      if (group === NO_GROUP) continue;
      if (!outlines.has(group)) outlines.set(group, []);
      outlines.get(group)?.push(...endsOf(topology, edge));
    }
  }
  return outlines;
}
