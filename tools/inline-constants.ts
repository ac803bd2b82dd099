import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { createContext, runInContext } from 'node:vm';
import ts from 'typescript';
import type { Plugin } from 'vite';
import { defineRecord } from '../src/base/record.ts';

type Constants = Map<string, number>;

const NAME = /\b[A-Z][A-Z\d_]+\b(?:\.\w+)?/g;
const RECORD = /^defineRecord\(/;
/** What is left of an expression of numbers once its names are replaced. */
const ARITHMETIC = /^(?:0x[\da-f]+|Number\.EPSILON|[\d\s.e_+\-*/()<|])+$/;

/** Making one for each constant would take half of a build's time. */
const context = createContext({ defineRecord });
/** By path, for the length of a build: many files import the same few. */
const imported = new Map<string, Constants>();

/**
 * Writes the values of the source's numeric constants where they are used. V8 loads and unboxes a module's constant
 * at every use, which slows the hot loops.
 */
export function inlineConstants(sourceFolder: string): Plugin {
  return {
    name: 'inline-constants',
    apply: 'build',
    enforce: 'pre',
    buildStart: () => imported.clear(),
    transform(code, id) {
      if (!resolve(id).startsWith(resolve(sourceFolder)) || !id.endsWith('.ts')) return undefined;
      const file = parse(id, code);
      const constants = constantsOf(file);
      let result = '';
      let copied = 0;
      const visit = (node: ts.Node): void => {
        const value = isUse(node) ? constants.get(node.getText()) : undefined;
        if (value === undefined) {
          ts.forEachChild(node, visit);
          return;
        }
        result += code.slice(copied, node.getStart()) + literal(value);
        copied = node.end;
      };
      visit(file);
      // Lines stay where they were, so source maps hold.
      return { code: result + code.slice(copied), map: null };
    },
  };
}

function parse(path: string, code = readFileSync(path, 'utf8')): ts.SourceFile {
  return ts.createSourceFile(path, code, ts.ScriptTarget.Latest, true);
}

function isUse(node: ts.Node): boolean {
  if (ts.isPropertyAccessExpression(node)) return true;
  if (!ts.isIdentifier(node)) return false;
  const parent = node.parent as ts.NamedDeclaration;
  return parent.name !== node && !ts.isImportOrExportSpecifier(parent) && !ts.isTypeQueryNode(parent);
}

function literal(value: number): string {
  const exponent = Math.round(Math.log2(value));
  return Math.abs(exponent) > 10 && 2 ** exponent === value ? `(2 ** ${exponent})` : `(${value})`;
}

/** Those that the file declares or imports. A field of a constant record, or an offset in a layout, goes by `RECORD.FIELD`. */
function constantsOf(file: ts.SourceFile): Constants {
  const constants: Constants = new Map();
  const define = (name: string, expression: ts.Expression): void => {
    const inner = ts.isAsExpression(expression) ? expression.expression : undefined;
    if (inner && ts.isObjectLiteralExpression(inner)) {
      for (const field of inner.properties.filter(ts.isPropertyAssignment))
        define(`${name}.${field.name.getText()}`, field.initializer);
    }
    const text = expression
      .getText()
      .replace(NAME, (used) => (constants.has(used) ? `(${constants.get(used)})` : used));
    if (RECORD.test(text)) {
      const record = runInContext(text, context) as Record<string, unknown>;
      for (const [field, value] of Object.entries(record))
        if (typeof value === 'number') constants.set(`${name}.${field}`, value);
    }
    if (name.match(NAME) && ARITHMETIC.test(text)) constants.set(name, runInContext(text, context) as number);
  };
  for (const statement of file.statements) {
    if (ts.isImportDeclaration(statement)) importConstants(statement, constants);
    if (!ts.isVariableStatement(statement) || !(statement.declarationList.flags & ts.NodeFlags.Const)) continue;
    for (const { name, initializer } of statement.declarationList.declarations)
      if (initializer) define(name.getText(), initializer);
  }
  return constants;
}

function importConstants(statement: ts.ImportDeclaration, into: Constants): void {
  const bindings = statement.importClause?.namedBindings;
  const from = (statement.moduleSpecifier as ts.StringLiteral).text;
  if (!bindings || !ts.isNamedImports(bindings) || !from.startsWith('.')) return;
  const names = bindings.elements
    .filter(({ propertyName, name }) => !propertyName && name.text.match(NAME))
    .map(({ name }) => name.text);
  if (names.length === 0) return;
  const path = resolve(dirname(statement.getSourceFile().fileName), from.replace(/\.js$/, '.ts'));
  const constants = imported.get(path) ?? constantsOf(parse(path));
  imported.set(path, constants);
  for (const [name, value] of constants) if (names.includes(name.split('.')[0])) into.set(name, value);
}
