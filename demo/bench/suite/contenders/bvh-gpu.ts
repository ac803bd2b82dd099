import { instanceIndex, storage } from 'three/tsl';
import { ReadbackBuffer, StorageBufferAttribute, WebGPURenderer, type ComputeNode, type Node } from 'three/webgpu';
import { BVHComputeData, rayIntersectionResultStruct, rayStruct, wgslTagFn } from 'three-mesh-bvh/webgpu';
import { castsSegments } from '../shapes.js';
import { MISS, type CastJob, type GpuContender, type Runner } from '../types.js';
import { InstancedScene } from './bvh-scene.js';

const WORKGROUP_SIZE = 64;
/** The object's index plus one (0 for a miss), the triangle, and the fraction's bits. */
const WORDS_PER_HIT = 3;

/** The renderer only computes, so it never touches more of its canvas than this. */
const unusedCanvas = { width: 1, height: 1, style: {} } as HTMLCanvasElement;

/** The kernel takes the segments as they are and makes unit directions itself, which spares the main thread. */
function castKernel(data: BVHComputeData, buffers: StorageBufferAttribute[], count: number): ComputeNode {
  const [start, end] = buffers.slice(0, 2).map((buffer) => storage(buffer, 'float').toReadOnly());
  const hits = storage(buffers[2], 'uint');
  const castOne = wgslTagFn`
    fn castOne(index: u32) -> void {
      let at = 3u * index;
      var ray: ${rayStruct};
      ray.origin = vec3f(${start}[at], ${start}[at + 1u], ${start}[at + 2u]);
      let travel = vec3f(${end}[at], ${end}[at + 1u], ${end}[at + 2u]) - ray.origin;
      ray.maxDist = length(travel);
      ray.direction = travel / ray.maxDist;

      var hit: ${rayIntersectionResultStruct};
      ${data.fns.raycastFirstHit}(ray, &hit);
      ${hits}[at] = select(0u, hit.objectIndex + 1u, hit.didHit);
      ${hits}[at + 1u] = hit.indices.w;
      ${hits}[at + 2u] = bitcast<u32>(hit.dist / ray.maxDist);
    }
  ` as (parameters: { index: Node }) => Node;
  return castOne({ index: instanceIndex }).compute(count, [WORKGROUP_SIZE]);
}

async function casts({ scene, start, end, frames }: CastJob, device: GPUDevice): Promise<Runner> {
  const renderer = new WebGPURenderer({ device, canvas: unusedCanvas });
  await renderer.init();

  const instances = new InstancedScene(scene);
  const data = new BVHComputeData(instances.meshes);
  await data.update();
  const bodyOfObject = data.getAllObjectInfo().map(({ object, instanceId }) => instances.bodyOf(object, instanceId));

  const count = start.length / 3;
  const words = new Uint32Array(WORDS_PER_HIT * count);
  const [startBuffer, endBuffer, hitBuffer] = [start, end, words].map((array) => new StorageBufferAttribute(array, 1));
  const kernel = castKernel(data, [startBuffer, endBuffer, hitBuffer], count);
  const readBack = new ReadbackBuffer(words.byteLength);

  return {
    async run(call) {
      if (frames) {
        instances.setPoses(frames[call % frames.length]);
        data.updateTransforms();
      }
      startBuffer.needsUpdate = endBuffer.needsUpdate = true;
      void renderer.compute(kernel);
      await renderer.getArrayBufferAsync(hitBuffer, readBack);
      words.set(new Uint32Array(readBack.buffer as ArrayBuffer));
      readBack.release();
    },
    answer() {
      const floats = new Float32Array(words.buffer);
      return {
        kind: 'cast',
        body: new Int32Array(count).map((_, cast) => bodyOfObject[words[WORDS_PER_HIT * cast] - 1] ?? MISS),
        fraction: new Float64Array(count).map((_, cast) => floats[WORDS_PER_HIT * cast + 2]),
      };
    },
    async dispose() {
      readBack.dispose();
      data.dispose();
      await renderer.dispose();
    },
  };
}

export const bvhGpu: GpuContender = {
  name: 'bvh-gpu',
  runsOn: 'gpu',
  supports: (job) => job.kind === 'cast' && castsSegments(job),
  prepare: (job, device) => casts(job as CastJob, device),
};
