// A small job with known answers. It imports nothing but the package, so the package tests run it too.
import { buildMesh } from 'octohit';

export const SAMPLE_CASTS = { start: [9, 9, 1, 0.5, 0.5, 1], end: [9, 9, -3, 0.5, 0.5, -3] };
export const SAMPLE_ANSWERS = { hits: [{ query: 1, isFloor: true, fraction: '0.2500' }], contacts: 1 };

export async function runSampleJob(world) {
  const mesh = buildMesh({ positions: [0, 0, 0, 4, 0, 0, 0, 4, 0] });
  const floor = world.addBody(mesh);
  const upright = [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 1, 1, -1, 1];
  world.addBody(mesh, { transform: upright });
  const hits = await world.castSegments(SAMPLE_CASTS);
  const contacts = await world.findContacts();
  return {
    backend: world.backend,
    hits: [...hits].map(({ query, body, fraction }) => ({
      query,
      isFloor: body === floor,
      fraction: fraction.toFixed(4),
    })),
    contacts: contacts.length,
  };
}
