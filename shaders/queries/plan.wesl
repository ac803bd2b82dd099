import package::queries::job::{params, stamp, work};

// Hands the next dispatch what has been queued, as far as it is stored and no more than one submission should take.
@compute @workgroup_size(1)
fn plan() {
  // Without records, the output is the caller's buffer.
  if (params.recordCapacity > 0u) {
    stamp(0u);
  }
  let begin = work.queue.end;
  let end = min(min(atomicLoad(&work.queue.queued), params.queueCapacity), begin + params.threads / params.threadsPerEntry);
  work.queue.begin = begin;
  work.queue.end = end;
}
