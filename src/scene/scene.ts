import type { MeshData } from '../mesh/mesh-data.js';
import type { Body } from './body.js';
import { BodyTable } from './body-table.js';
import { BodyTree } from './body-tree.js';
import { IndexSet } from './index-set.js';

/** The world as one query saw it. */
export interface Snapshot {
  readonly bodies: BodyTable;
  /** A scene of those bodies: the live one if nothing has changed since, else one made for the purpose. */
  scene(): Scene;
}

/** The bodies, the meshes that they use and the tree over them. */
export class Scene {
  readonly bodies = new BodyTable();
  /** How many bodies use each mesh. */
  readonly meshUses = new Map<MeshData, number>();
  /** Rises whenever a mesh comes or goes. */
  meshVersion = 0;
  /** How many bodies have a margin, and how many move: without any, the kernels can be simpler. */
  marginCount = 0;
  movingCount = 0;
  /** The bodies changed since the GPU's copy last took this list. */
  readonly changedBodies = new IndexSet();
  private readonly unplaced = new IndexSet();
  private readonly bodyTree = new BodyTree();
  private latest: Snapshot | undefined;

  set(index: number, body: Body | undefined): void {
    const old = this.bodies.get(index);
    if (body?.mesh !== old?.mesh) {
      if (body) this.countUse(body.mesh, 1);
      if (old) this.countUse(old.mesh, -1);
    }
    this.marginCount += +!!body?.margin - +!!old?.margin;
    this.movingCount += +!!body?.previous - +!!old?.previous;
    this.bodies.set(index, body);
    this.changedBodies.add(index);
    this.unplaced.add(index);
    this.latest = undefined;
  }

  /** The tree, brought up to date. */
  get tree(): BodyTree {
    if (this.unplaced.size > 0) this.bodyTree.update(this.bodies, this.unplaced.drain());
    return this.bodyTree;
  }

  snapshot(): Snapshot {
    if (this.latest) return this.latest;
    const bodies = this.bodies.copy();
    let remade: Scene | undefined;
    const snapshot: Snapshot = {
      bodies,
      scene: () => (this.latest === snapshot ? this : (remade ??= sceneOf(bodies))),
    };
    return (this.latest = snapshot);
  }

  private countUse(mesh: MeshData, change: number): void {
    const before = this.meshUses.get(mesh) ?? 0;
    if (before + change > 0) this.meshUses.set(mesh, before + change);
    else this.meshUses.delete(mesh);
    if (before === 0 || before + change === 0) this.meshVersion++;
  }
}

function sceneOf(bodies: BodyTable): Scene {
  const scene = new Scene();
  for (const body of bodies) scene.set(body.index, body);
  return scene;
}
