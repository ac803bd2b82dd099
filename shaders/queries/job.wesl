// A job's bind group, and what every kernel does with it. src/queries/kernel-layout.ts describes the records.

import package::generated::{BRISK_STEPS, Header, KIND_SHIFT, NONE, Params, Queue, Record, storeRecord};
import package::scene::bindings::nodes;
import package::switches::COUNT_WORK;
import package::tree::effort::effort;

struct Work {
  queue: Queue,
  words: array<atomic<u32>>,
}

struct Output {
  header: Header,
  words: array<u32>,
}

@group(1) @binding(0) var<uniform> params: Params;
@group(1) @binding(1) var<storage, read> input: array<u32>;
@group(1) @binding(2) var<storage, read_write> work: Work;
@group(1) @binding(3) var<storage, read_write> output: Output;

// Every dispatch signs the output, with the count of the scene's patches, so that work that never ran can't pass for
// work that found nothing.
fn stamp(thread: u32) {
  if (thread == 0u) {
    atomicAdd(&output.header.stamp, params.serial + 2u * nodes[0].x);
  }
}

fn countWork() {
  if (COUNT_WORK) {
    atomicAdd(&output.header.nodesVisited, effort.nodes);
    atomicAdd(&output.header.trianglesVisited, effort.triangles);
    atomicAdd(&output.header.bodiesVisited, effort.bodies);
  }
}

// For a thread of a narrow phase. The CPU picks the pace of the next job by how many took long.
fn reportEffort() {
  if (effort.steps > BRISK_STEPS) {
    atomicAdd(&output.header.longThreads, 1u);
  }
  countWork();
}

// The count goes on past the capacity, which tells the CPU how much room a repeat needs.
fn claimRecord() -> u32 {
  let record = atomicAdd(&output.header.records, 1u);
  return select(NONE, record, record < params.recordCapacity);
}

fn emit(item: u32, kind: u32, body: u32, triangle: u32, key: f32) {
  let index = claimRecord();
  if (index != NONE) {
    storeRecord(index, Record(item | (kind << KIND_SHIFT), body, triangle, key));
  }
}

fn queueItem(item: u32) {
  atomicStore(&work.words[atomicAdd(&work.queue.queued, 1u)], item);
}

// The thread's cast or point, from the queue if there is one, or NONE.
fn itemOf(thread: u32) -> u32 {
  if (params.queueCapacity == 0u) {
    return select(NONE, params.first + thread, params.first + thread < params.end);
  }
  if (thread >= work.queue.end) {
    return NONE;
  }
  return atomicLoad(&work.words[thread]);
}
