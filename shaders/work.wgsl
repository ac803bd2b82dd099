// A queue of work that one dispatch fills and the next takes on.

struct Work {
  // Copied out as the next indirect dispatch's size.
  groups: array<u32, 3>,
  queued: atomic<u32>,
  // The entries that the next dispatch takes.
  begin: u32,
  end: u32,
  words: array<atomic<u32>>,
}

@group(0) @binding(6) var<storage, read_write> work: Work;

// Hands the next dispatch what has been queued, as far as it is stored and no more than one submission should take.
@compute @workgroup_size(1)
fn plan() {
  stamp(0u);
  work.begin = work.end;
  work.end = min(min(atomicLoad(&work.queued), params.queueCapacity), work.begin + MOST_THREADS / THREADS_PER_ENTRY);
  let threads = (work.end - work.begin) * THREADS_PER_ENTRY;
  work.groups = array<u32, 3>(max((threads + WORKGROUP_SIZE - 1u) / WORKGROUP_SIZE, 1u), 1u, 1u);
}
