// Every number that TypeScript and WGSL must agree on. The kernels get them as constants, from layout-wgsl.ts.

/** Scene buffers are arrays of rows of four words. */
export const ROW_BYTES = 16;
export const NONE = 0xffffffff;
export const WORKGROUP_SIZE = 64;
/** Threads in one narrow-phase submission, and the steps that each may take: together they keep clear of watchdogs. */
export const MOST_THREADS = 2 ** 17;
export const EFFORT_LIMIT = 2 ** 14;

/** A body's rows. shaders/scene.wgsl names what each holds. */
export const BODY = {
  ROW_ORIGIN: 0,
  ROW_ORIGIN_LOW: 1,
  ROW_SPHERE: 2,
  ROW_TRAITS: 3,
  ROW_TO_STORED: 4,
  ROW_TO_WORLD: 7,
  ROW_GAP_WEIGHT: 10,
  BODY_ROWS: 11,
} as const;

/** A moving body's further rows. shaders/motion.wgsl names what each holds. */
export const MOTION = {
  ROW_START: 0,
  ROW_CHANGE: 3,
  ROW_TURN: 6,
  ROW_LEVER: 7,
  ROW_SWEPT_SPHERE: 8,
  MOTION_ROWS: 9,
} as const;

/** The words at the start of every read-back. The three from AT_EFFORT are for the benchmark. */
export const HEADER = {
  AT_STAMP: 0,
  AT_RECORD_COUNT: 1,
  AT_PAIR_COUNT: 2,
  AT_QUEUED: 3,
  AT_EFFORT: 4,
  HEADER_WORDS: 8,
} as const;

/** The words before a work buffer's entries, and the sizes of those entries for body-body queries. */
export const WORK_HEADER_WORDS = 6;
export const PAIR_WORDS = 3;
export const QUEUE_WORDS = 2;

/** A query and its kind, a body, a triangle, and the most that the key is expected to be (if not exact, the key). */
export const RECORD_WORDS = 4;
/** A body and the kind, the other body, a triangle of each, and the least and the most that the key can be. */
export const PAIR_RECORD_WORDS = 6;
export const KIND_SHIFT = 28;
/** A proven hit. */
export const SURE = 0;
/** A touch that the CPU is expected to confirm. */
export const LIKELY = 1;
export const DOUBTFUL = 2;
/** The kernel stopped early, and the CPU must search. */
export const GIVEN_UP = 3;
/** Two bodies whose bounds are near. */
export const NEARBY = 4;

export const MODES = { closest: 0, any: 1, all: 2 } as const;

/** A float64 coordinate goes up as a float32 and a correction, in this share of it. */
export const LOW_UNIT = 2 ** -43;
export const POSITION_ERROR = 2 ** -42;

export const WORD_PARAMS = [
  'serial',
  'zero',
  'effortLimit',
  'firstMotion',
  'mode',
  'first',
  'end',
  'recordCapacity',
  'queueCapacity',
  'pairCapacity',
  'endsAt',
  'lowsAt',
  'radius',
  'radiusAt',
  'mask',
  'maskAt',
  'ignore',
  'ignoreAt',
  'marginMask',
  'marginMaskAt',
  'seedsAt',
  'excludedCount',
] as const;
export const FLOAT_PARAMS = ['worldReach', 'within'] as const;

/** A dispatch's uniforms. Those that end in `At` are places in the input buffer, or NONE. Any left out is 0. */
export type Params = Partial<Record<(typeof WORD_PARAMS)[number] | (typeof FLOAT_PARAMS)[number], number>>;

export const PARAMS_BYTES = 96;

export function packParams(params: Params, out: DataView): void {
  WORD_PARAMS.forEach((name, i) => {
    out.setUint32(4 * i, params[name] ?? 0, true);
  });
  FLOAT_PARAMS.forEach((name, i) => {
    out.setFloat32(4 * (WORD_PARAMS.length + i), params[name] ?? 0, true);
  });
}
