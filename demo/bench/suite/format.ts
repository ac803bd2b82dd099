import { CONTENDER_LABELS, countedTime, disagreements, isOctohit, isPeer, speedOverRelease } from './results.js';
import type { AdapterSummary, ContenderResult, Report, WorkloadResult } from './results.js';
import type { ContenderName } from './types.js';

const BOXES_PER_NODE = 8;
const BYTES_PER_NODE = 80;
const BYTES_PER_TRIANGLE = 48;

/** Three significant digits, and nothing for a figure that wasn't measured. */
export function figure(value: number | undefined): string {
  if (value === undefined || !Number.isFinite(value)) return '';
  return value.toLocaleString('en', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

/** A Markdown table that also lines up as plain text. Columns that are empty throughout are left out. */
function table(rows: Record<string, string>[]): string {
  const headings = Object.keys(rows[0] ?? {}).filter((heading) => rows.some((row) => row[heading]));
  const columns = headings.map((heading) => {
    const cells = rows.map((row) => row[heading]);
    const width = Math.max(3, heading.length, ...cells.map((cell) => cell.length));
    const numeric = cells.every((cell) => /^[\d.,x]*$/.test(cell));
    const rule = numeric ? ':'.padStart(width, '-') : '-'.repeat(width);
    return [heading, rule, ...cells].map((cell) => (numeric ? cell.padStart(width) : cell.padEnd(width)));
  });
  return (columns[0] ?? []).map((_, line) => `| ${columns.map((column) => column[line]).join(' | ')} |`).join('\n');
}

export function describeAnswers({ error, comparison, found, walked }: ContenderResult): string {
  if (error !== undefined) return `failed: ${error}`;
  if (!comparison) return (found ?? walked) === undefined ? '' : 'reference';
  if (disagreements(comparison) === 0) return 'agree';
  const kinds = (['missing', 'extra', 'different'] as const).filter((kind) => comparison[kind] > 0);
  const list = kinds.map((kind) => `${figure(comparison[kind])} ${kind}`).join(', ');
  return comparison.counts ? list : `${list}: time not counted`;
}

export function describeAdapter(adapter: AdapterSummary | undefined): string {
  if (!adapter) return 'none, so only the CPU contenders run';
  return adapter.software ? `${adapter.name}. This is a software adapter: its times are not a GPU's` : adapter.name;
}

/** For one of octohit's backends, the fastest peer on the same kind of processor and how many times faster ours is. */
export function leadOf(
  ours: ContenderResult,
  { contenders }: WorkloadResult,
): { peer: ContenderName; ratio: number } | undefined {
  if (!isOctohit(ours.contender) || !(countedTime(ours) > 0)) return undefined;
  const peers = contenders
    .filter((result) => isPeer(result.contender) && countedTime(result) > 0)
    .sort((a, b) => countedTime(a) - countedTime(b));
  const onGpu = ({ contender }: ContenderResult): boolean => contender.endsWith('gpu');
  // No peer sweeps spheres or pairs meshes on a GPU, so there the GPU backend meets the CPU peers.
  const peer = peers.find((result) => onGpu(result) === onGpu(ours)) ?? (onGpu(ours) ? peers.at(0) : undefined);
  return peer && { peer: peer.contender, ratio: countedTime(peer) / countedTime(ours) };
}

type Columns = (result: ContenderResult, workload: WorkloadResult) => Record<string, string> | undefined;

function contenderTable(workloads: WorkloadResult[], columns: Columns): string {
  return table(
    workloads.flatMap((workload) =>
      workload.contenders.flatMap((result) => {
        const row = columns(result, workload);
        return row ? [{ Workload: workload.workload, Contender: CONTENDER_LABELS[result.contender], ...row }] : [];
      }),
    ),
  );
}

const timeColumns: Columns = (result, workload) => {
  const { timing } = result;
  const lead = leadOf(result, workload);
  return {
    ms: figure(timing?.median),
    Range: timing ? `${figure(Math.min(...timing.samples))} to ${figure(Math.max(...timing.samples))}` : '',
    'M casts/s':
      timing && workload.casts >= Math.max(1, workload.movedBodies)
        ? figure(workload.casts / timing.median / 1000)
        : '',
    Speed: lead ? `${lead.ratio.toFixed(2)}x ${CONTENDER_LABELS[lead.peer]}` : '',
    'Bytes a triangle': figure(result.bytesPerTriangle),
    Found: figure(result.found),
    Answers: describeAnswers(result),
  };
};

const walkColumns: Columns = ({ walked }) =>
  walked && {
    'Distance covered %': figure(100 * walked.covered),
    'On the ground %': figure(100 * walked.grounded),
    'Through a surface': figure(walked.escaped),
  };

const releaseColumns: Columns = ({ contender }, workload) => {
  const { total, mainThread } = speedOverRelease(contender, workload);
  const times = (ratio: number): string => (Number.isFinite(ratio) ? `${ratio.toFixed(2)}x` : '');
  return Number.isNaN(total) ? undefined : { Total: times(total), 'Main thread': times(mainThread) };
};

const callColumns: Columns = ({ device, timing }) =>
  (device ?? timing?.mainThread) === undefined
    ? undefined
    : {
        'Kernel ms': figure(device?.kernelTime),
        'Main thread ms': figure(timing?.mainThread),
        'Bytes up': figure(device?.bytesUp),
        'Bytes down': figure(device?.bytesDown),
        'Read-backs': figure(device?.readBacks),
        Dispatches: figure(device?.dispatches),
        'Objects created': figure(device?.objectsCreated),
      };

const queryColumns: Columns = ({ work, device, rechecked, heapBytes }, { casts, movedBodies }) => {
  if (!work && !(device && casts) && heapBytes === undefined) return undefined;
  const [unit, count] = movedBodies > casts ? ['body', movedBodies] : casts ? ['cast', casts] : ['call', 1];
  const each = (amount: number | undefined): string => figure((amount ?? NaN) / count);
  return {
    Per: unit,
    Boxes: each(work && BOXES_PER_NODE * work.nodes),
    Triangles: each(work?.triangles),
    Bodies: each(work?.bodies),
    'Bytes read': each(work && BYTES_PER_NODE * work.nodes + BYTES_PER_TRIANGLE * work.triangles),
    'Bytes up': each(device?.bytesUp),
    'Bytes down': each(device?.bytesDown),
    'Rechecked %': device && unit === 'cast' && rechecked !== undefined ? each(100 * rechecked) : '',
    'Heap bytes': each(heapBytes),
  };
};

function targetTable({ targets }: Report): string {
  const measured = targets.filter(({ value }) => value !== undefined);
  const rows = measured.map(({ target, value, goal, limit, met }) => ({
    Target: target,
    Measured: figure(value),
    Goal: `${goal} ${limit}`,
    Result: met ? 'met' : 'MISSED',
  }));
  const met = measured.filter((target) => target.met).length;
  const tally = `${met} met, ${measured.length - met} missed, ${targets.length - measured.length} not measured in this run.`;
  return `${table(rows)}\n\n${tally}`.trim();
}

function timedCalls({ rounds, contenders }: WorkloadResult): string {
  const fewest = Math.min(rounds, ...contenders.map(({ timing }) => timing?.samples.length ?? rounds));
  return fewest < rounds ? `${rounds}, or as few as ${fewest} where calls are long` : String(rounds);
}

/** The whole report as Markdown. */
export function formatReport(report: Report): string {
  const { workloads, size } = report;
  const facts = [
    `Platform: ${report.platform}`,
    `Adapter: ${describeAdapter(report.adapter)}`,
    `Meshes: ${report.meshes}`,
    `Size: ${size}${size === 1 ? '' : ' (the targets are set for size 1)'}`,
    ...workloads.map((result) => `${result.workload}: ${result.description}; median of ${timedCalls(result)}`),
  ];
  const sections = {
    'octohit benchmark': facts.map((fact) => `- ${fact}`).join('\n'),
    Times: contenderTable(workloads, timeColumns),
    Walks: contenderTable(workloads, walkColumns),
    "Speed over the release: its time over octohit's": contenderTable(workloads, releaseColumns),
    'One call on the GPU, in the steady state': contenderTable(workloads, callColumns),
    'Work done': contenderTable(workloads, queryColumns),
    Targets: targetTable(report),
  };
  return Object.entries(sections)
    .flatMap(([heading, body]) => (body ? [`## ${heading}\n\n${body}\n`] : []))
    .join('\n');
}
