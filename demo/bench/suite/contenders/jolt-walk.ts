import type Jolt from 'jolt-physics';
import { halfAxisOf } from '../shapes.js';
import type { Gait, Runner, WalkJob } from '../types.js';
import { openFilters, setVector } from './jolt-casts.js';
import { buildShape, partsOf } from './jolt-meshes.js';
import { createSystem, LAYER, Owner, wordOf, type JoltModule } from './jolt-module.js';
import { GRAVITY, STEP_TIME, walking } from './walking.js';

function addLevel(jolt: JoltModule, owner: Owner, physics: Jolt.PhysicsSystem, { scene }: WalkJob): void {
  const shape = buildShape(jolt, partsOf(scene.shapes[0]), { findInnerEdges: true });
  const [origin, unturned] = [owner.own(new jolt.RVec3(0, 0, 0)), owner.own(new jolt.Quat(0, 0, 0, 1))];
  const settings = owner.own(new jolt.BodyCreationSettings(shape, origin, unturned, jolt.EMotionType_Static, LAYER));
  physics.GetBodyInterfaceNoLock().CreateAndAddBody(settings, jolt.EActivation_DontActivate);
  shape.Release();
  physics.OptimizeBroadPhase();
}

function settingsOf(
  jolt: JoltModule,
  owner: Owner,
  gait: Gait,
): [Jolt.CharacterVirtualSettings, Jolt.ExtendedUpdateSettings] {
  const upward = (length: number): Jolt.Vec3 => owner.own(new jolt.Vec3(0, length, 0));
  const character = owner.own(new jolt.CharacterVirtualSettings());
  character.mShape = new jolt.CapsuleShape(halfAxisOf(gait), gait.radius);
  // Jolt lifts the shape by its padding too. Without that, a character's position is its lowest point.
  character.mShapeOffset = upward(gait.height / 2 - gait.skin);
  character.mSupportingVolume = owner.own(new jolt.Plane(upward(1), -gait.radius));
  character.mMaxSlopeAngle = gait.maxSlope;
  character.mCharacterPadding = gait.skin;
  const update = owner.own(new jolt.ExtendedUpdateSettings());
  update.mWalkStairsStepUp = upward(gait.stepHeight);
  update.mStickToFloorStepDown = upward(-gait.snapDistance);
  return [character, update];
}

export function walk(jolt: JoltModule, job: WalkJob): Runner {
  const { gait, start } = job;
  const [owner, crowd] = [new Owner(jolt), new Owner(jolt)];
  const system = owner.own(createSystem(jolt, 1));
  const [physics, allocator] = [system.GetPhysicsSystem(), system.GetTempAllocator()];
  addLevel(jolt, owner, physics, job);
  const [settings, update] = settingsOf(jolt, owner, gait);
  const [broadPhaseFilter, layerFilter, bodyFilter, shapeFilter] = openFilters({ jolt, owner });
  const [gravity, wish] = [owner.own(new jolt.Vec3(0, GRAVITY, 0)), owner.own(new jolt.Vec3())];
  const [heap, wishWord, onGround] = [jolt.HEAPF32, wordOf(jolt, wish), jolt.EGroundState_OnGround];

  function create(index: number): Jolt.CharacterVirtual {
    const position = crowd.own(new jolt.RVec3(start[3 * index], start[3 * index + 1], start[3 * index + 2]));
    return crowd.own(new jolt.CharacterVirtual(settings, position, jolt.Quat.prototype.sIdentity(), physics));
  }
  let characters: Jolt.CharacterVirtual[] = [];
  return walking(job, {
    restart() {
      crowd.free();
      characters = Array.from({ length: start.length / 3 }, (_, index) => create(index));
    },
    move(index, { x, y, z }, feet) {
      const character = characters[index];
      setVector(heap, wishWord, x, y, z);
      character.SetLinearVelocity(wish);
      character.ExtendedUpdate(
        STEP_TIME,
        gravity,
        update,
        broadPhaseFilter,
        layerFilter,
        bodyFilter,
        shapeFilter,
        allocator,
      );
      feet.fromArray(heap, wordOf(jolt, character.GetPosition()));
      return character.GetGroundState() === onGround;
    },
    dispose() {
      crowd.free();
      owner.free();
    },
  });
}
