import package::generated::{NONE, WORKGROUP_SIZE};
import package::queries::candidates::reportCandidates;
import package::queries::input::inputPoint;
import package::queries::job::{itemOf, params, stamp};
import package::queries::nearest::searchNearest;

@compute @workgroup_size(WORKGROUP_SIZE)
fn searchPoints(@builtin(global_invocation_id) thread: vec3u) {
  stamp(thread.x);
  let item = itemOf(thread.x);
  if (item != NONE) {
    reportCandidates(searchNearest(inputPoint(item), item, params.within));
  }
}
