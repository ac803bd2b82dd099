import { expect, it } from 'vitest';
import readable from '../../shaders/queries/scene_shader.wesl?ALONE&embedded&EXACT=false&linked';
import { SharedDeclarations } from '../../tools/shared-declarations.ts';
import { declarationsOf, withoutCommentsOrSpaces, withFixedOverrides } from '../../tools/wgsl-text.ts';

const DECLARATIONS = {
  rows: '@group(0) @binding(1) var<storage, read> rows: array<vec4u>;',
  Pair: 'struct Pair {\na: u32,\n}',
  main: '@compute @workgroup_size(1)\nfn main() {\nfor (var i = 0; i < 2; i++) {\nconst inner = 1;\n}\n}',
};

it('takes a program apart into its declarations', () => {
  const declarations = declarationsOf(Object.values(DECLARATIONS).join('\n'));
  expect(declarations).toEqual(Object.values(DECLARATIONS));
});

it('drops white space, but none that parts two words or two operators', () => {
  const code = 'fn f(p: ptr<function, f32>) -> f32 {\n  // Why.\n  let a = 1.0 / *p;\n  return a - -2.0;\n}';
  expect(withoutCommentsOrSpaces(code)).toBe('fn f(p:ptr<function,f32>)->f32{let a=1.0/ *p;return a- -2.0;}');
});

it('fixes overrides, and refuses a value for one that is not there', () => {
  const code = 'override A: bool = true;\noverride B: bool = true;';
  expect(withFixedOverrides(code, new Map([['B', 'false']]))).toBe('const A: bool = true;\nconst B: bool = false;');
  expect(() => withFixedOverrides(code, new Map([['C', 'false']]))).toThrow(/no override C/);
});

it("ships each declaration once, keeps an add-on's out of the core, and puts every program together again", async () => {
  const [all, first, second, addOn, alone] = ['a = 1', 'b = 1', 'b = 2', 'c = 1', 'd = 1'].map((it) => `const ${it};`);
  const programs = [
    { owner: 'core', declarations: [all, first, alone] },
    { owner: 'core', declarations: [second, all] },
    { owner: 'extra', declarations: [all, first, addOn] },
    { owner: 'extra', declarations: [addOn, second] },
  ];
  const shared = new SharedDeclarations(programs);
  const urlOf = (module: string) => `data:text/javascript;base64,${btoa(module)}`;
  const modules = programs.map(({ declarations }) =>
    shared.programModule(declarations, (owner) => urlOf(shared.sharedModule(owner))),
  );
  for (const [i, { declarations }] of programs.entries()) {
    const { default: code } = await import(/* @vite-ignore */ urlOf(modules[i]));
    expect(code.split('\n').sort()).toEqual([...declarations].sort());
  }
  const shipped = [shared.sharedModule('core'), shared.sharedModule('extra'), ...modules].join();
  for (const text of [all, first, second, addOn, alone]) expect(shipped.split(text), text).toHaveLength(2);
  expect(shared.sharedModule('core')).not.toContain(addOn);
});

it('keeps comments and indentation outside a build', () => {
  expect(readable).toMatch(/^\/\/ \w/m);
  expect(readable).toMatch(/^ {2}let /m);
  expect(readable).toContain('const octohit_EXACT: bool = false;');
});
