import type { WorkloadResult } from './results.js';
import { triangleCount } from './shapes.js';
import type { Job, PairScene } from './types.js';

const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

const bodies = (count: number): string => counted(count, 'body', 'bodies');

const movedBodies = (job: Job): number => (job.kind === 'cast' && job.frames ? job.frames[0].length / 16 : 0);

function pairsOf({ scene: { shapes }, againstFirst }: PairScene): string {
  if (shapes.length > 2 && !againstFirst) return `among ${bodies(shapes.length)}`;
  const [first, other] = shapes.slice(0, 2).map((shape) => counted(triangleCount(shape), 'triangle'));
  return `between a body of ${first} and ${bodies(shapes.length - 1)} of ${other}`;
}

function sweptBy(job: Job): string {
  if (job.kind === 'cast' && job.capsule) return 'capsule';
  if (job.kind === 'cast' && job.crate) return 'blocking crate';
  return job.kind === 'cast' && job.radius > 0 ? 'sphere' : 'segment';
}

function inWords(job: Job): string {
  if (job.kind === 'build') return `a tree over ${counted(triangleCount(job.shape), 'triangle')}`;
  const { shapes } = job.scene;
  const scene = shapes.length > 1 ? bodies(shapes.length) : counted(triangleCount(shapes[0]), 'triangle');
  if (job.kind === 'overlap') {
    return `a sphere's overlaps among ${scene} of ${counted(triangleCount(shapes[0]), 'triangle')} each`;
  }
  if (job.kind === 'clash') return `all meeting triangles of ${scene}`;
  if (job.kind === 'clearance') return `all pairs within ${job.within} ${pairsOf(job)}`;
  if (job.kind === 'contact') return `all contacts ${pairsOf(job)}`;
  if (job.kind === 'impact') return `all impacts ${pairsOf(job)}`;
  if (job.kind === 'poses') {
    return `${counted(job.transforms.length / 16 / job.posed, 'pose')} of ${job.posed} among ${scene}`;
  }
  if (job.kind === 'scan') {
    return `the nearest of ${scene} to ${counted(job.points.length / 3, 'point')}${job.readsInside ? ', and which are inside' : ''}`;
  }
  if (job.kind === 'report') return `the clashes among ${scene}, at a tolerance of ${job.tolerance}`;
  if (job.kind === 'walk') {
    return `${counted(job.input.length, 'step')} of ${counted(job.start.length / 3, 'character')} on ${scene}`;
  }
  if (job.kind === 'swarm') {
    const [flying, launched] = [job.flying, job.volleys[0]].map(({ lifetime }) => lifetime.length);
    return `a step of ${counted(flying, 'projectile')} and ${counted(launched, 'new one')} among ${scene}`;
  }
  if (job.kind === 'pick') {
    return `${job.firstOnly ? 'the first hit' : 'all hits'} of ${counted(job.start.length / 3, 'ray')} at ${scene}, one a call`;
  }
  const casts = counted(job.start.length / 3, sweptBy(job));
  switch (job.kind) {
    case 'cast':
      return `${casts} against ${scene}${job.frames ? `, ${counted(movedBodies(job), 'moved', 'moved')}` : ''}${job.exact === false ? ', not exact' : ''}`;
    case 'skin':
      return `posing ${scene} of ${counted(triangleCount(shapes[0]), 'triangle')} each, then ${casts}`;
    case 'cloth':
      return `${casts} against ${scene} that have moved for ${counted(job.frames, 'frame')}`;
    case 'single':
      return `${casts} against ${scene}, one a call`;
    case 'pending': {
      const need = job.lull ? 'with a burst of hits' : "in a floor's plane";
      return `${casts} ${need}, among ${scene}${job.frames ? ', one of which moves while the call is pending' : ''}`;
    }
    case 'add':
      return `adding ${scene} with distinct meshes, then ${casts}`;
    case 'swap':
      return `swapping ${job.swapped.toLocaleString('en')} of ${bodies(job.held)} with distinct meshes, then ${casts}`;
  }
}

/** What the report says of a job, and what it divides the job's counts by. */
export function describeJob(job: Job): Pick<WorkloadResult, 'description' | 'casts' | 'movedBodies' | 'posedVertices'> {
  const casts = job.kind === 'cast' || job.kind === 'single' ? job.start.length / 3 : 0;
  const posedVertices = job.kind === 'skin' ? (job.scene.shapes.length * job.skin.joints.length) / 4 : 0;
  return { description: inWords(job), casts, movedBodies: movedBodies(job), posedVertices };
}
