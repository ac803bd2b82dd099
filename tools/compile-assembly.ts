import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import compilerManifest from 'assemblyscript/package.json' with { type: 'json' };
import type { Plugin } from 'vite';
import { filesIn } from './link-program.ts';
import { memoryBase, sharedAssembly } from './shared-assembly.ts';

const COMPILED = /\.ts\?compiled$/;
const GENERATED = /(^|[\\/])generated\.ts$/;

const FLAGS = [
  ...['--optimizeLevel', '3', '--shrinkLevel', '0', '--noAssert', '--runtime', 'stub', '--use', 'abort='],
  ...['--enable', 'simd', '--memoryBase', String(memoryBase)],
  // It warns of every vector that one file passes to another, though none leaves the module.
  ...['--disableWarning', '112'],
];
/** In Binaryen's nodes. Not every engine inlines WebAssembly, and a call spills every vector. 250 gains 2% for 2 kB. */
const INLINED_SIZE = 200;

interface Binaryen {
  setFlexibleInlineMaxSize(size: number): void;
  setAllowInliningFunctionsWithLoops(isAllowed: boolean): void;
  setOptimizeLevel(level: number): void;
  setShrinkLevel(level: number): void;
  setLowMemoryUnused(isUnused: boolean): void;
}

class InlineStraightCode {
  declare binaryen: Binaryen;

  afterCompile(module: { runPasses(passes: string[]): void }): void {
    this.binaryen.setOptimizeLevel(3);
    this.binaryen.setShrinkLevel(0);
    this.binaryen.setFlexibleInlineMaxSize(INLINED_SIZE);
    this.binaryen.setAllowInliningFunctionsWithLoops(false);
    // No address here wraps round, so a small constant that is added to one may be folded into its load.
    this.binaryen.setLowMemoryUnused(true);
    module.runPasses(['remove-unused-names', 'inlining-optimizing']);
  }
}

async function compile(folder: string): Promise<Uint8Array> {
  const { main } = await import('assemblyscript/asc');
  let binary = new Uint8Array();
  const { error, stderr } = await main(['index.ts', '--baseDir', folder, '--outFile', 'module.wasm', ...FLAGS], {
    transforms: [InlineStraightCode as never],
    readFile(name, base) {
      if (GENERATED.test(name)) return sharedAssembly;
      return existsSync(join(base, name)) ? readFileSync(join(base, name), 'utf8') : null;
    },
    writeFile: (_, contents) => void (binary = contents as Uint8Array<ArrayBuffer>),
  });
  if (error) throw new Error(`${folder} does not compile:\n${stderr.toString()}`);
  return binary;
}

/**
 * Turns `import hex from 'assembly/index.ts?compiled'` into that module's binary. Unlike base64, hex keeps the repeats
 * that gzip looks for. Compiling takes seconds and the
 * tests make many builds, so the binary is kept in `cacheFolder` under a hash of all that went into it.
 */
export function compileAssembly(folder: string, cacheFolder: string): Plugin {
  return {
    name: 'compile-assembly',
    enforce: 'pre',
    async load(id) {
      if (!COMPILED.test(id)) return undefined;
      const files = filesIn(folder, '.ts');
      for (const file of files) this.addWatchFile(file);
      const sources = files.map((file) => readFileSync(file, 'utf8'));
      const inputs = [
        sources,
        sharedAssembly,
        FLAGS,
        INLINED_SIZE,
        compilerManifest.version,
        String(InlineStraightCode),
      ];
      const cached = join(cacheFolder, `${createHash('sha256').update(JSON.stringify(inputs)).digest('hex')}.wasm`);
      if (!existsSync(cached)) {
        mkdirSync(cacheFolder, { recursive: true });
        // Another build may be reading it.
        writeFileSync(`${cached}.${process.pid}`, await compile(folder));
        renameSync(`${cached}.${process.pid}`, cached);
      }
      return { code: `export default '${readFileSync(cached, 'hex')}';`, moduleType: 'js', map: { mappings: '' } };
    },
  };
}
