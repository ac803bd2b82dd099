import type Jolt from 'jolt-physics';

export type JoltModule = typeof Jolt;

/** The only layer, of objects and of the broad phase. */
export const LAYER = 0;

/** A physics system that is never stepped, with no threads of its own. */
export function createSystem(jolt: JoltModule, bodies: number): Jolt.JoltInterface {
  const pairs = new jolt.ObjectLayerPairFilterTable(1);
  const layers = new jolt.BroadPhaseLayerInterfaceTable(1, 1);
  const [layer, settings] = [new jolt.BroadPhaseLayer(LAYER), new jolt.JoltSettings()];
  layers.MapObjectToBroadPhaseLayer(LAYER, layer);
  settings.mMaxBodies = bodies;
  settings.mMaxWorkerThreads = 0;
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
  const system = new jolt.JoltInterface(settings);
  jolt.destroy(layer);
  jolt.destroy(settings);
  return system;
}

/** Where an object lies in `HEAPF32` and `HEAPU32`. Jolt's memory never grows, so those views stay valid. */
export const wordOf = (jolt: JoltModule, object: object): number => jolt.getPointer(object) / 4;

/** Jolt frees nothing by itself. This keeps its objects until a runner is done with them. */
export class Owner {
  private readonly objects: object[] = [];

  constructor(private readonly jolt: JoltModule) {}

  own<Owned extends object>(object: Owned): Owned {
    this.objects.push(object);
    return object;
  }

  free(): void {
    for (const object of this.objects.splice(0).reverse()) this.jolt.destroy(object);
  }
}

/** Only the multithread builds have SIMD. They need shared memory, which a page has only if it is isolated. */
export async function loadJolt(): Promise<JoltModule> {
  const { default: start } =
    typeof SharedArrayBuffer === 'undefined'
      ? await import('jolt-physics/wasm-compat')
      : await import('jolt-physics/wasm-compat-multithread');
  return start();
}
