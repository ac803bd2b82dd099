import { Document, NodeIO } from '@gltf-transform/core';
import { box } from '../support/shapes.js';
import { drop, expect, press, stat, test } from './demo-page.js';
import { BACKENDS, count, openExample } from './gallery-page.js';

test.use({ viewport: { width: 400, height: 400 } });

/** Two cubes that overlap by a quarter, the first of them in two materials, and a third that stands on the first. */
function assembly(): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor('', buffer).setType(type).setArray(array);
  const { positions, indices } = box(0.5);
  const scene = document.createScene();
  const parts = { '<b>pump 1.2</b>': [[0, 0, 0], 18], valve: [[0.75, 0, 0], 36], lid: [[-0.5, 1, 0], 36] };
  for (const [name, [place, size]] of Object.entries(parts)) {
    const mesh = document.createMesh();
    for (let first = 0; first < indices.length; first += size) {
      const primitive = document.createPrimitive().setAttribute('POSITION', accessor('VEC3', positions));
      mesh.addPrimitive(primitive.setIndices(accessor('SCALAR', indices.slice(first, first + size))));
    }
    scene.addChild(document.createNode(name).setMesh(mesh).setTranslation(place));
  }
  return new NodeIO().writeBinary(document);
}

test('the gallery is linked from the battle, shows every example, and each has its source', async ({ page }) => {
  expect(await (await page.request.get('./')).text()).toContain('href="./gallery/"');
  await page.goto('gallery');
  const links = await page.locator('.cards a').evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  expect(links).toEqual(['walk', 'shoot', 'rain', 'lidar', 'clash', 'babylon'].map((name) => `./${name}.html`));
  expect(await page.locator('.cards img').evaluateAll((all) => all.map((image) => image.naturalWidth))).toEqual(
    Array(6).fill(640),
  );
  for (const link of links) {
    const [, source] = /href="\.\/(source.*?)"/.exec(await (await page.request.get(`gallery/${link}`)).text());
    await page.goto(`gallery/${source}`);
    await expect(page.locator('code')).toContainText("from 'octohit';");
  }
  await page.goto('gallery/source.html?page=<i>none');
  await expect(page.locator('h1')).toHaveText('The gallery has no page "<i>none"');
});

for (const backend of BACKENDS) {
  test(`a player climbs the stairs, and a grenade comes to rest [${backend}]`, async ({ page }) => {
    await openExample(page, 'walk', backend);
    await page.keyboard.press('g');
    await page.keyboard.down('w');
    await expect(stat(page, 'height')).toHaveText('1.5');
    await expect(stat(page, 'at rest')).toHaveText('1');
  });

  test(`a volley marks the runners [${backend}]`, async ({ page }) => {
    await openExample(page, 'shoot', backend);
    await page.locator('canvas').dispatchEvent('click', { clientX: 399, clientY: 0 });
    await expect(stat(page, 'shots')).toHaveText('1');
    expect(await count(page, 'hits')).toBe(0);
    await press(page, 'Fire a volley');
    await expect(stat(page, 'shots')).toHaveText('301');
    expect(await count(page, 'hits')).toBeGreaterThan(20);
    await expect(stat(page, 'last hit')).toHaveText(/^(head|trunk|arm|leg)$/);
  });

  test(`the lidar's beams that point down all return [${backend}]`, async ({ page }) => {
    await openExample(page, 'lidar', backend);
    const share = (await count(page, 'returns')) / (await count(page, 'rays'));
    // Its fan runs from 0.55 radians below the level to 0.3 above, and the walls are low.
    expect(share).toBeGreaterThan(0.55 / 0.85);
    expect(share).toBeLessThan(0.9);
  });

  test(`the clash viewer lists a dropped assembly's clashes, and flies to one [${backend}]`, async ({ page }) => {
    await openExample(page, 'clash', backend);
    await expect(stat(page, 'clashes')).toHaveText('4');
    await drop(page, 'cut.glb', (await assembly()).subarray(0, 200));
    await expect(page.locator('#notice')).toContainText(/^Can't use cut.glb: .*cut short/);
    await drop(page, 'cubes.glb', await assembly());
    const rows = page.locator('#clashes button');
    await expect(rows).toHaveText(['hard, 0.250 deep<b>pump 1.2</b> · valve', 'touching<b>pump 1.2</b> · lid']);

    await page.addStyleTag({ content: 'header, footer, ol { visibility: hidden }' });
    await rows.first().dispatchEvent('click');
    // The marker of the deepest point comes to the middle of the picture.
    const isRed = async () => {
      const png = await page.screenshot({ clip: { x: 200, y: 200, width: 1, height: 1 } });
      return page.evaluate(
        async (bytes) => {
          const context = new OffscreenCanvas(1, 1).getContext('2d');
          context.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
          const [red, green] = context.getImageData(0, 0, 1, 1).data;
          return red > 240 && green < 70;
        },
        [...png],
      );
    };
    await expect.poll(isRed).toBe(true);
  });
}
