import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import ts from 'typescript';
import { minifySync, type Plugin } from 'vite';
import { shortNames } from './short-names.ts';

const PLATFORM = { module: ts.ModuleKind.NodeNext, lib: ['lib.esnext.d.ts', 'lib.dom.d.ts'], types: [] };
const DOM_IN_USE = /^(GPU|Navigator|Performance$)/;
const ONLY_MANGLE = {
  module: true,
  compress: false,
  mangle: false,
  codegen: { removeWhitespace: false },
  sourcemap: true,
};

/**
 * Shortens the names of the engine's inner fields and methods, which a user's minifier must leave alone. A name stays
 * wherever it could mean something else: in the API reports, in a string, or in the types of the platform.
 */
export function shortenMembers(entries: string[], reportFolder: string): Plugin {
  let paths = new Set<string>();
  let cache: Record<string, string> = {};
  return {
    name: 'shorten-members',
    buildStart() {
      const files = ts.createProgram(entries, PLATFORM).getSourceFiles();
      const ours = files.filter((file) => !file.isDeclarationFile);
      const platform = files.filter((file) => file.isDeclarationFile);
      const reports = readdirSync(reportFolder).map((file) => readFileSync(join(reportFolder, file), 'utf8'));
      const kept = new Set([
        ...(reports.join().match(/\w+/g) ?? []),
        ...collect(ours, (node) => ts.isStringLiteral(node) && node.text),
        ...collect(platform, globalName),
        ...collect(platform.flatMap(declarationsInUse), memberName),
      ]);
      const members = collect(ours, memberName);
      const uses = collect(ours, (node) => ts.isPropertyAccessExpression(node) && node.name.text);
      const inner = members.filter((name) => !kept.has(name));
      cache = Object.fromEntries(shortNames(inner, uses, new Set([...kept, ...members, ...uses])));
      paths = new Set(ours.map((file) => resolve(file.fileName)));
    },
    transform(code, id) {
      if (!paths.has(resolve(id))) return undefined;
      const include = new RegExp(`^(${Object.keys(cache).join('|')})$`);
      const result = minifySync('module.js', code, { ...ONLY_MANGLE, mangleProps: { include, cache } });
      if (result.errors.length > 0) this.error(result.errors[0].message);
      return { code: result.code, map: result.map };
    },
  };
}

function collect(roots: ts.Node[], nameOf: (node: ts.Node) => string | false): string[] {
  const names: string[] = [];
  const visit = (node: ts.Node): void => {
    const name = nameOf(node);
    if (name) names.push(name);
    ts.forEachChild(node, visit);
  };
  roots.forEach(visit);
  return names;
}

function memberName(node: ts.Node): string | false {
  return (
    (ts.isClassElement(node) || ts.isTypeElement(node)) && !!node.name && ts.isIdentifier(node.name) && node.name.text
  );
}

/** These are members too, of `globalThis`. */
function globalName(node: ts.Node): string | false {
  return (
    (ts.isVariableDeclaration(node) || ts.isFunctionDeclaration(node)) &&
    !!node.name &&
    ts.isIdentifier(node.name) &&
    node.name.text
  );
}

function declarationsInUse(file: ts.SourceFile): ts.Node[] {
  if (!file.fileName.endsWith('lib.dom.d.ts')) return [file];
  return file.statements.filter((node) => ts.isInterfaceDeclaration(node) && DOM_IN_USE.test(node.name.text));
}
