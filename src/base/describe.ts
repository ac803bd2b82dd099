// How errors speak of what the caller passed.

export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? 'an array' : value instanceof Promise ? 'a Promise' : 'an object';
}

/** By a member that gives each away. A matrix has `toArray` too, so it comes first. */
const WAYS_TO_NUMBERS = [
  ['then', 'await it'],
  ['elements', 'pass its .elements'],
  ['isInterleavedBufferAttribute', 'pass its .array, with its stride and offset'],
  ['array', 'pass its .array'],
  ['toArray', 'pass its .toArray()'],
];

/** The end of a message about an object that holds numbers without being an array, such as three's Vector3. */
export function cureForNumbers(value: unknown): string {
  const way = typeof value === 'object' && value && WAYS_TO_NUMBERS.find(([member]) => member in value);
  return way ? `: ${way[1]}` : '';
}

export function notAWorld(value: unknown): TypeError {
  const cure = value instanceof Promise ? ': write `await createWorld()`' : '';
  return new TypeError(`world is ${describe(value)}, but must come from createWorld${cure}`);
}
