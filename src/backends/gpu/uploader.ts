import type { Kernel } from '../../queries/filters.js';
import { BindGroups, whole } from './bind-groups.js';
import { SizedBuffer, type Bus } from './buffers.js';
import { PATCH, ROW_BYTES, ROW_WORDS, RUN, TARGET_SHIFT, WORKGROUP_SIZE } from './layout.js';
import { APPLY_PATCH, APPLY_PATCH_TO_ONE, Pipelines } from './pipelines.js';

/** Rows are gathered this many at a time. */
const MOST_ROWS = 2 ** 17;
const MOST_RUNS = 2 ** 15;
/** Up to this many runs are written one by one. More are sent as one patch, which a kernel spreads out. */
const FEW_RUNS = 12;
/** A stretch this long is not worth copying to be gathered. */
const LONG_RUN = 2 ** 14;

/** Where rows are put together. Gathering never waits, so all worlds share it. */
export class Gathered {
  readonly words = new Uint32Array(MOST_ROWS * ROW_WORDS);
  readonly floats = new Float32Array(this.words.buffer);
  /** A patch's record and its runs. */
  readonly head = new Uint32Array(PATCH.size + MOST_RUNS * RUN.size);
}

let shared: Gathered | undefined;

/** Writes rows to buffers in few calls, however scattered they are. Nothing is sure to be sent until `flush`. */
export class Uploader {
  readonly rows = (shared ??= new Gathered());
  /** How many patches have been applied. The kernel counts them too, so one that never ran is noticed. */
  patches = 0;
  readonly patch: SizedBuffer;
  private readonly kernel: Kernel;
  private readonly groups: BindGroups;
  private rowCount = 0;
  private runCount = 0;
  /** The destination that would continue the last run. */
  private next = -1;

  /** `targets` are one buffer, or the scene's three in the order of TO_NODES, TO_TRIANGLES and TO_BODIES. */
  constructor(
    private readonly bus: Bus,
    private readonly targets: readonly SizedBuffer[],
  ) {
    this.patch = new SizedBuffer(bus, 'patch', 2);
    this.kernel = targets.length === 1 ? APPLY_PATCH_TO_ONE : APPLY_PATCH;
    this.groups = new BindGroups(
      bus.device,
      Pipelines.of(bus.device).patchLayouts.get(this.kernel) as GPUBindGroupLayout,
      1,
    );
  }

  /** Returns the word of `rows` from which the caller fills in `count` rows. No row may be written twice before a flush. */
  reserve(target: number, row: number, count: number): number {
    if (this.rowCount + count > MOST_ROWS || this.runCount === MOST_RUNS) this.flush();
    const destination = (target << TARGET_SHIFT) | row;
    if (destination !== this.next) {
      const at = PATCH.size + RUN.size * this.runCount++;
      this.rows.head[at + RUN.first] = this.rowCount;
      this.rows.head[at + RUN.destination] = destination;
    }
    this.next = destination + count;
    return ROW_WORDS * ((this.rowCount += count) - count);
  }

  write(target: number, row: number, words: Uint32Array<ArrayBuffer>): void {
    const count = Math.ceil(words.length / ROW_WORDS);
    if (count >= LONG_RUN) this.targets[target].write(ROW_BYTES * row, words);
    else if (count > 0) this.rows.words.set(words, this.reserve(target, row, count));
  }

  flush(): void {
    if (this.runCount > FEW_RUNS) this.sendPatch();
    else for (let run = 0; run < this.runCount; run++) this.sendRun(run);
    this.discard();
  }

  discard(): void {
    this.rowCount = this.runCount = 0;
    this.next = -1;
  }

  private sendRun(run: number): void {
    const { head, words } = this.rows;
    const at = PATCH.size + RUN.size * run;
    const end = run + 1 < this.runCount ? head[at + RUN.size + RUN.first] : this.rowCount;
    const destination = head[at + RUN.destination];
    const row = destination & ((1 << TARGET_SHIFT) - 1);
    const rows = words.subarray(ROW_WORDS * head[at + RUN.first], ROW_WORDS * end);
    this.targets[destination >> TARGET_SHIFT].write(ROW_BYTES * row, rows);
  }

  private sendPatch(): void {
    const { patch, rowCount, runCount } = this;
    const { head, words } = this.rows;
    const { device, meter } = this.bus;
    const rowsAt = Math.ceil((PATCH.size + RUN.size * runCount) / ROW_WORDS);
    head[PATCH.runCount] = runCount;
    head[PATCH.rowCount] = rowCount;
    head[PATCH.rowsAt] = rowsAt;
    patch.fit(ROW_BYTES * (rowsAt + rowCount));
    patch.write(0, head.subarray(0, ROW_WORDS * rowsAt));
    patch.write(ROW_BYTES * rowsAt, words.subarray(0, ROW_WORDS * rowCount));

    const encoder = device.createCommandEncoder({ label: 'octohit' });
    const pass = encoder.beginComputePass({ label: this.kernel.entryPoint });
    pass.setPipeline(Pipelines.of(device).get(this.kernel));
    pass.setBindGroup(0, this.groups.of([patch, ...this.targets].map(({ buffer }) => whole(buffer))));
    pass.dispatchWorkgroups(Math.ceil(rowCount / WORKGROUP_SIZE));
    pass.end();
    device.queue.submit([encoder.finish()]);
    meter.totals.dispatches++;
    this.patches++;
  }
}
