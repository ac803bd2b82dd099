import { countedTime, speedOverRelease } from './results.js';
import type { ContenderResult, TargetResult, WorkloadResult } from './results.js';
import type { ContenderName } from './types.js';
import { WORKLOAD_GROUPS } from './workloads.js';

const CASTS = WORKLOAD_GROUPS.casts;
const ENGINES: ContenderName[] = ['rapier', 'jolt'];
const CPU_PEERS: ContenderName[] = ['bvh-cpu', ...ENGINES];

/** A figure that the run didn't measure is NaN, and so is every figure made from it. */
function target(name: string, value: number | undefined, goal: TargetResult['goal'], limit: number): TargetResult {
  if (value === undefined || !Number.isFinite(value)) return { target: name, goal, limit };
  return { target: name, value, goal, limit, met: goal === 'at least' ? value >= limit : value <= limit };
}

const geometricMean = (values: number[]): number =>
  values.reduce((product, value) => product * value, 1) ** (1 / values.length);

class Figures {
  constructor(private readonly results: WorkloadResult[]) {}

  of(workload: string, contender: ContenderName): ContenderResult | undefined {
    return this.workload(workload)?.contenders.find((result) => result.contender === contender);
  }

  time(workload: string, contender: ContenderName): number {
    return countedTime(this.of(workload, contender));
  }

  /** Against the fastest of the peers. */
  speedUp(workload: string, ours: ContenderName, peers: ContenderName[]): number {
    return Math.min(...peers.map((peer) => this.time(workload, peer))) / this.time(workload, ours);
  }

  overRelease(workload: string, ours: ContenderName): ReturnType<typeof speedOverRelease> {
    return speedOverRelease(ours, this.workload(workload));
  }

  /** The main thread's time in a GPU world, over the CPU backend's time. */
  mainThreadShare(workload: string): number {
    return (this.of(workload, 'octohit-gpu')?.timing?.mainThread ?? NaN) / this.time(workload, 'octohit-cpu');
  }

  perCast(workload: string, amount: number | undefined): number {
    return (amount ?? NaN) / (this.workload(workload)?.casts ?? NaN);
  }

  perBody(workload: string, amount: number | undefined): number {
    return (amount ?? NaN) / (this.workload(workload)?.movedBodies ?? NaN);
  }

  perVertex(workload: string, amount: number | undefined): number {
    return (amount ?? NaN) / (this.workload(workload)?.posedVertices ?? NaN);
  }

  /** The largest value among those of the workloads that have one. */
  worst(workloads: string[], read: (workload: string) => number | undefined): number {
    return Math.max(...workloads.map((workload) => read(workload) ?? NaN).filter((value) => !Number.isNaN(value)));
  }

  private workload(name: string): WorkloadResult | undefined {
    return this.results.find(({ workload }) => workload === name);
  }
}

function speedTargets(figures: Figures): TargetResult[] {
  const gpu = CASTS.map((workload) => figures.speedUp(workload, 'octohit-gpu', ['bvh-gpu']));
  const cpu = CASTS.map((workload) => figures.speedUp(workload, 'octohit-cpu', CPU_PEERS));
  const against = (
    name: string,
    workload: string,
    ours: ContenderName,
    peer: ContenderName,
    limit: number,
  ): TargetResult => target(name, figures.speedUp(workload, ours, [peer]), 'at least', limit);
  return [
    target('GPU casts against three-mesh-bvh WebGPU, geometric mean', geometricMean(gpu), 'at least', 2),
    target('GPU casts against three-mesh-bvh WebGPU, lowest', Math.min(...gpu), 'at least', 1.2),
    target('CPU casts against the fastest CPU peer, geometric mean', geometricMean(cpu), 'at least', 3.5),
    target('CPU casts against the fastest CPU peer, lowest', Math.min(...cpu), 'at least', 2.5),
    target('CPU spheres against the fastest peer', figures.speedUp('spheres', 'octohit-cpu', ENGINES), 'at least', 8),
    against('CPU clash against three-mesh-bvh', 'clash', 'octohit-cpu', 'bvh-cpu', 4),
    against('CPU clearance against three-mesh-bvh', 'clearance', 'octohit-cpu', 'bvh-cpu', 3),
    against('GPU spheres against Rapier', 'spheres', 'octohit-gpu', 'rapier', 1),
    against('GPU clash against three-mesh-bvh', 'clash', 'octohit-gpu', 'bvh-cpu', 1),
    against('GPU clearance against three-mesh-bvh', 'clearance', 'octohit-gpu', 'bvh-cpu', 1),
    against('Build against three-mesh-bvh with SAH', 'build', 'octohit-cpu', 'bvh-cpu', 2),
    against('Build against Rapier', 'build', 'octohit-cpu', 'rapier', 1),
    target('Build, bytes a triangle', figures.of('build', 'octohit-cpu')?.bytesPerTriangle, 'at most', 80),
  ];
}

function shapeTargets(figures: Figures): TargetResult[] {
  const overEngines = (name: string, workload: string, limit: number): TargetResult =>
    target(`${name} against the fastest peer`, figures.speedUp(workload, 'octohit-cpu', ENGINES), 'at least', limit);
  const overlap = figures.overRelease('overlap', 'octohit-cpu').total;
  return [
    overEngines('CPU capsules', 'capsules', 4),
    target("CPU overlap against the release's findClearances", overlap, 'at least', 100),
    overEngines('Walk in the dungeon', 'walk dungeon', 3),
    overEngines('Walk in the level', 'walk level', 3),
  ];
}

function deformingTargets(figures: Figures): TargetResult[] {
  const overPeer = (workload: string, limit: number): TargetResult =>
    target(
      `CPU ${workload}, against three-mesh-bvh`,
      figures.speedUp(workload, 'octohit-cpu', ['bvh-cpu']),
      'at least',
      limit,
    );
  const overFresh = (backend: string, ours: ContenderName): TargetResult => {
    const speed = figures.time('cloth built afresh', ours) / figures.time('cloth crumpled', ours);
    return target(`${backend} casts at a crumpled cloth against one built afresh`, speed, 'at least', 0.5);
  };
  const bytesUp = figures.of('skin, few shots', 'octohit-gpu')?.device?.bytesUp;
  return [
    overPeer('skin, few shots', 10),
    overPeer('skin, many shots', 3),
    target('Skin: bytes up a vertex', figures.perVertex('skin, few shots', bytesUp), 'at most', 16),
    overFresh('CPU', 'octohit-cpu'),
    overFresh('GPU', 'octohit-gpu'),
  ];
}

function engineeringTargets(figures: Figures): TargetResult[] {
  const onMainThread = figures.of('poses', 'octohit-gpu')?.timing?.mainThread ?? NaN;
  const signed = figures.time('signed scan', 'octohit-cpu') / figures.time('scan', 'octohit-cpu');
  return [
    target('CPU poses against three-mesh-bvh', figures.speedUp('poses', 'octohit-cpu', ['bvh-cpu']), 'at least', 3),
    target(
      "Poses: GPU backend's main thread over three-mesh-bvh's time",
      onMainThread / figures.time('poses', 'bvh-cpu'),
      'at most',
      0.1,
    ),
    target('Scan: the share that reading inside adds', signed - 1, 'at most', 0.33),
    target('Report: seconds on the CPU', figures.time('report', 'octohit-cpu') / 1000, 'at most', 5),
  ];
}

function pickingTargets(figures: Figures): TargetResult[] {
  return ['level, first', 'level, all', 'fleet, first', 'fleet, all'].map((name) =>
    target(
      `Picking in the ${name}, against acceleratedRaycast`,
      figures.speedUp(`pick ${name}`, 'octohit-cpu', ['bvh-cpu']),
      'at least',
      1,
    ),
  );
}

function busTargets(figures: Figures): TargetResult[] {
  const gpu = (workload: string): ContenderResult | undefined => figures.of(workload, 'octohit-gpu');
  const [fleetShare, levelShare] = ['fleet', 'level'].map((workload) => figures.mainThreadShare(workload));
  const rechecked = figures.worst(CASTS, (name) => 100 * figures.perCast(name, gpu(name)?.rechecked));
  const readBacks = figures.worst(WORKLOAD_GROUPS.standard, (name) => gpu(name)?.device?.readBacks);
  const created = figures.worst(WORKLOAD_GROUPS.standard, (name) => gpu(name)?.device?.objectsCreated);
  const heap = (ours: ContenderName): number =>
    figures.worst([...CASTS, 'spheres'], (name) => figures.perCast(name, figures.of(name, ours)?.heapBytes));
  const bytesUp = (name: string): number => gpu(name)?.device?.bytesUp ?? NaN;
  return [
    target("Fleet: GPU backend's main thread over CPU backend's time", fleetShare, 'at most', 0.1),
    target("Level: GPU backend's main thread over CPU backend's time", levelShare, 'at most', 0.05),
    target('Casts rechecked on the CPU, highest percentage', rechecked, 'at most', 1),
    target('Read-backs a call, highest', readBacks, 'at most', 1),
    target('Fleet: bytes up a cast', figures.perCast('fleet', bytesUp('fleet')), 'at most', 32),
    target('Fleet: bytes down a cast', figures.perCast('fleet', gpu('fleet')?.device?.bytesDown), 'at most', 4),
    target(
      'Dragon: bytes up a cast, so no mesh is sent again',
      figures.perCast('dragon', bytesUp('dragon')),
      'at most',
      32,
    ),
    target('GPU objects created in a steady call, highest', created, 'at most', 0),
    // The smallest object takes 12 bytes, so one byte a cast leaves room only for what a call allocates once.
    target('CPU heap bytes a cast, highest', heap('octohit-cpu'), 'at most', 1),
    target('GPU heap bytes a cast, highest', heap('octohit-gpu'), 'at most', 1),
  ];
}

function scalingTargets(figures: Figures, ours: ContenderName, backend: string): TargetResult[] {
  const growth = (name: string, large: string, small: string, limit: number): TargetResult =>
    target(`${backend} time, ${name}`, figures.time(large, ours) / figures.time(small, ours), 'at most', limit);
  return [
    growth('ten times the casts', 'casts x10', 'casts x1', 11),
    growth('ten times the bodies', 'bodies x10', 'bodies x1', 2),
    growth('ten times the triangles', 'triangles x10', 'triangles x1', 2),
    growth('moving 10 bodies in a crowd over 10 alone', 'moving in crowd', 'moving alone', 2),
  ];
}

function releaseTargets(figures: Figures): TargetResult[] {
  const lowest = (ours: ContenderName, workloads: string[]): number =>
    Math.min(...workloads.map((workload) => figures.overRelease(workload, ours).total));
  const { standard } = WORKLOAD_GROUPS;
  const queries = standard.filter((workload) => workload !== 'build');
  return [
    target('CPU standard workloads against the release, lowest', lowest('octohit-cpu', standard), 'at least', 1),
    target('GPU standard workloads against the release, lowest', lowest('octohit-gpu', queries), 'at least', 1),
  ];
}

function overheadTargets(figures: Figures): TargetResult[] {
  const crowd = (ours: ContenderName): ContenderResult | undefined => figures.of('crowd', ours);
  const perBody = (name: string, amount: number | undefined, limit: number): TargetResult =>
    target(`Crowd: ${name}`, figures.perBody('crowd', amount), 'at most', limit);
  const growth = (name: string, ours: ContenderName, large: string, small: string, limit: number): TargetResult =>
    target(name, figures.time(large, ours) / figures.time(small, ours), 'at most', limit);
  // The goal is the same time. A quarter more is the noise of a call that takes milliseconds.
  const moving = (name: string): TargetResult =>
    growth(`Pending ${name}: GPU time, moving over still`, 'octohit-gpu', `${name}, moving`, `${name}, still`, 1.25);
  // Linear growth gives 3, and quadratic 9.
  const tripled = (backend: string, ours: ContenderName): TargetResult =>
    growth(`Adding: ${backend} time, three times the bodies`, ours, 'adding x3', 'adding x1', 4);
  const overCpu = (name: string, workload: string): TargetResult => {
    const ratio = figures.time(workload, 'octohit-gpu') / figures.time(workload, 'octohit-cpu');
    return target(`${name}: GPU world's time over CPU world's`, ratio, 'at most', 3);
  };
  const crowdSpeed = figures.overRelease('crowd', 'octohit-gpu').mainThread;
  return [
    target("Crowd: GPU backend's main thread against the release", crowdSpeed, 'at least', 5),
    perBody('bytes up a body', crowd('octohit-gpu')?.device?.bytesUp, 128),
    // As for casts: under one byte each, no body can have an object of its own.
    perBody('CPU heap bytes a body', crowd('octohit-cpu')?.heapBytes, 1),
    perBody('GPU heap bytes a body', crowd('octohit-gpu')?.heapBytes, 1),
    moving('search'),
    moving('burst'),
    tripled('CPU', 'octohit-cpu'),
    tripled('GPU', 'octohit-gpu'),
    overCpu('Adding', 'adding x3'),
    overCpu('Swapping', 'swapping'),
    target('Single casts against the release', figures.overRelease('single', 'octohit-cpu').total, 'at least', 2),
  ];
}

function mainThreadTargets(figures: Figures): TargetResult[] {
  const gpu = (workload: string): ContenderResult | undefined => figures.of(workload, 'octohit-gpu');
  const overRelease = (name: string, workload: string, limit: number): TargetResult =>
    target(
      `${name}: GPU backend's main thread against the release`,
      figures.overRelease(workload, 'octohit-gpu').mainThread,
      'at least',
      limit,
    );
  const [few, many] = ['lull x1', 'lull x100'].map((workload) => gpu(workload));
  const perDispatch = (result: ContenderResult | undefined): number =>
    (result?.timing?.mainThread ?? NaN) / (result?.device?.dispatches ?? NaN);
  return [
    overRelease('Level', 'level', 2),
    overRelease('Level, not exact', 'inexact', 5),
    overRelease('Swarm', 'swarm', 8),
    target('Swarm: bytes up a step', gpu('swarm')?.device?.bytesUp, 'at most', 1e6),
    target(
      'Lull: main thread a dispatch, a hundred times the projectiles',
      perDispatch(many) / perDispatch(few),
      'at most',
      1,
    ),
  ];
}

function slowCaseTargets(figures: Figures): TargetResult[] {
  const gpu = (workload: string): ContenderResult | undefined => figures.of(workload, 'octohit-gpu');
  const onCpu = (workload: string, limit: number): TargetResult => {
    const { total } = figures.overRelease(workload, 'octohit-cpu');
    return target(`Slow case ${workload}: CPU backend against the release`, total, 'at least', limit);
  };
  const onMainThread = (workload: string): TargetResult => {
    const { mainThread } = figures.overRelease(workload, 'octohit-gpu');
    return target(`Slow case ${workload}: GPU backend's main thread against the release`, mainThread, 'at least', 5);
  };
  const overCpu = (workload: string): TargetResult => {
    const share = figures.mainThreadShare(workload);
    return target(`Slow case ${workload}: GPU backend's main thread over CPU backend's time`, share, 'at most', 1);
  };
  const [tenfold, fourfold] = [
    ['table', 'shells x1', 'shells x10', 'pieces', 'shaft'],
    ['rolling', 'pipe'],
  ];
  const heavyOnMainThread = ['plates', 'boulders'];
  return [
    ...tenfold.map((workload) => onCpu(workload, 10)),
    ...fourfold.map((workload) => onCpu(workload, 4)),
    ...heavyOnMainThread.map(onMainThread),
    target('Slow case plates: bytes down', gpu('plates')?.device?.bytesDown, 'at most', 1e6),
    ...[...tenfold, ...fourfold, ...heavyOnMainThread].map(overCpu),
  ];
}

/** The project's speed targets, with what this run measured of them. A speed is the other's time over octohit's. */
export function checkTargets(results: WorkloadResult[]): TargetResult[] {
  const figures = new Figures(results);
  return [
    ...speedTargets(figures),
    ...shapeTargets(figures),
    ...deformingTargets(figures),
    ...engineeringTargets(figures),
    ...pickingTargets(figures),
    ...busTargets(figures),
    ...scalingTargets(figures, 'octohit-cpu', 'CPU'),
    ...scalingTargets(figures, 'octohit-gpu', 'GPU'),
    ...overheadTargets(figures),
    ...mainThreadTargets(figures),
    ...slowCaseTargets(figures),
    ...releaseTargets(figures),
  ];
}
