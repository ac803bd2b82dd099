import package::generated::{DOUBTFUL, GIVEN_UP, NONE, SURE, WORKGROUP_SIZE};
import package::geometry::arithmetic::{difference, NEVER};
import package::queries::input::inputPoint;
import package::queries::job::{emit, itemOf, reportEffort, stamp};
import package::queries::points::nextBodyNear;
import package::queries::winding::{INSIDE, locate, OUTSIDE};
import package::scene::body::loadBody;
import package::tree::body_walk::startBodies;
import package::tree::effort::{isWornOut, mostSteps, UNREACHED};

@compute @workgroup_size(WORKGROUP_SIZE)
fn searchPoints(@builtin(global_invocation_id) thread: vec3u) {
  stamp(thread.x);
  let item = itemOf(thread.x);
  if (item == NONE) {
    return;
  }
  let point = inputPoint(item);
  var walk = startBodies(point.mask, 0u, mostSteps());
  for (var i = 0u; i < UNREACHED; i++) {
    let index = nextBodyNear(&walk, point, 0.0);
    if (index == NONE) {
      break;
    }
    let body = loadBody(index);
    let answer = locate(body, difference(point.place, body.origin));
    if (answer != OUTSIDE) {
      emit(item, select(DOUBTFUL, SURE, answer == INSIDE), index, 0u, NEVER);
    }
  }
  if (isWornOut()) {
    emit(item, GIVEN_UP, 0u, 0u, 0.0);
  }
  reportEffort();
}
