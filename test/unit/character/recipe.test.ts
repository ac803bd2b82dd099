import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { fromRoot } from '../../tools/paths.js';
import { expectNear } from './expectations.js';
import { block, HEIGHT, REACH, SKIN, stairs, worldOf } from './scenes.js';

async function importRecipe() {
  mkdirSync(fromRoot('.cache'), { recursive: true });
  const folder = mkdtempSync(fromRoot('.cache/player-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [, code] = readFileSync(fromRoot('docs/character.md'), 'utf8').match(/^```ts\r?\n([^]*?)^```/m);
  writeFileSync(join(folder, 'player.ts'), code);
  return import(join(folder, 'player.ts'));
}

it("the manual's player climbs stairs, jumps, and drops back from a ceiling", async () => {
  const { createPlayer } = await importRecipe();
  const ceiling = block([5, 3, -9], [9, 4, 9]);
  const { character, update } = createPlayer(await worldOf(stairs(4, 0.2, 0.5), ceiling, block([8, 0, -9], [9, 3, 9])));
  const walk = (x: number) => Array.from({ length: 200 }, () => update(x, 0, false, 1 / 60));
  function jump(): number[] {
    const heights: number[] = [];
    do {
      update(0, 0, heights.length === 0, 1 / 600);
      heights.push(character.position[1]);
    } while (!character.ground);
    return heights;
  }

  walk(1);
  expectNear(character.position, [8 - REACH, 0.8 + SKIN, 0]);
  const bumped = jump();
  expect(Math.max(...bumped)).toBeCloseTo(3 - HEIGHT - SKIN, 2);
  // It rises 0.36 in 0.067 seconds, and falls that far in 0.2.
  expect(bumped.length / 600).toBeCloseTo(0.267, 1);
  walk(-1);
  expect(Math.max(...jump())).toBeCloseTo(SKIN + 6 ** 2 / (2 * 18), 1);
});
