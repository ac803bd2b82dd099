import package::generated::WORKGROUP_SIZE;
import package::queries::job::{params, work};

// Hands the next dispatch what has been queued, as far as it is stored and no more than one submission should take.
@compute @workgroup_size(1)
fn plan() {
  let begin = work.queue.end;
  let end = min(min(atomicLoad(&work.queue.queued), params.queueCapacity), begin + params.threads / params.threadsPerEntry);
  work.queue.begin = begin;
  work.queue.end = end;
  work.queue.groupsX = max(((end - begin) * params.threadsPerEntry + WORKGROUP_SIZE - 1u) / WORKGROUP_SIZE, 1u);
  work.queue.groupsY = 1u;
  work.queue.groupsZ = 1u;
}
