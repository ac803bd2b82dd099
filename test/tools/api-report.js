// Compares the built package's types with the reports in docs/api. With --update it rewrites them.
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import manifest from '../../package.json' with { type: 'json' };
import { fromRoot } from './paths.js';

const update = process.argv.includes('--update');

const entries = Object.entries(manifest.exports).filter(([, entry]) => entry.types);

function configFor(subPath, types) {
  // A sub-path entry names types that the core exports; the core has to export all that it names.
  const forgottenExport = { logLevel: subPath === '.' ? 'error' : 'none' };
  return ExtractorConfig.prepare({
    packageJsonFullPath: fromRoot('package.json'),
    configObject: {
      projectFolder: fromRoot('.'),
      mainEntryPointFilePath: fromRoot(types),
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          compilerOptions: { target: 'es2022', module: 'nodenext', strict: true, types: [] },
          files: entries.map(([, entry]) => entry.types),
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: subPath.replace('.', manifest.name).replace('/', '-'),
        reportFolder: fromRoot('docs/api'),
        reportTempFolder: fromRoot('.cache/api'),
      },
      messages: { extractorMessageReporting: { 'ae-forgotten-export': forgottenExport } },
    },
  });
}

let compilerState;
for (const [subPath, { types }] of entries) {
  const config = configFor(subPath, types);
  compilerState ??= CompilerState.create(config, { typescriptCompilerFolder: fromRoot('node_modules/typescript') });
  if (Extractor.invoke(config, { compilerState, localBuild: update, printApiReportDiff: !update }).succeeded) continue;
  console.error(`The API of "${subPath}" fails its check. If it changed on purpose, run \`npm run api:update\`.`);
  process.exitCode = 1;
}
