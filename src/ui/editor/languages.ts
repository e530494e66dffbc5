// Highlighting for the four languages of a scenario, and the TypeScript service for its scripts.

import * as cpp from 'monaco-editor/languages/definitions/cpp/cpp';
import * as typescript from 'monaco-editor/languages/definitions/typescript/typescript';
import { javascriptDefaults, typescriptDefaults } from 'monaco-editor/languages/features/typescript/register';
import { isScript } from '../../scenario/host-files.ts';
import { builtinNames } from '../../spec/builtins/functions.ts';
import { scriptTypings } from '../../spec/script-typings.ts';
import { monaco } from './monaco.ts';

type Grammar = typeof cpp;

const SERVICES = [typescriptDefaults, javascriptDefaults];
const TYPINGS = [{ content: scriptTypings(), filePath: 'syncpoint.d.ts' }];

const KERNEL_KEYWORDS = [
  'kernel',
  'global',
  'local',
  'constant',
  'private',
  'read_only',
  'write_only',
  'read_write',
];

const KERNEL_TYPE =
  /(?:(?:u?(?:char|short|int|long)|half|float|double)(?:2|3|4|8|16)?|bool|void|atomic_(?:u?int|u?long|float|double|flag)|\w+_t)\b/;

const HOST_API_RULES: monaco.languages.IMonarchLanguageRule[] = [
  [/CLK?_\w+/, 'constant'],
  [/cl_\w+/, 'type'],
  [/cl[A-Z]\w*/, 'api'],
];

/** `rules` are tried before the grammar's own, in the state where it reads names. */
function define(
  id: string,
  { conf, language }: Grammar,
  state: string,
  rules: monaco.languages.IMonarchLanguageRule[],
): void {
  monaco.languages.register({ id });
  monaco.languages.setLanguageConfiguration(id, conf);
  monaco.languages.setMonarchTokensProvider(id, {
    ...language,
    builtins: builtinNames(),
    tokenizer: { ...language.tokenizer, [state]: [...rules, ...language.tokenizer[state]] },
  });
}

export function defineLanguages(): void {
  define('typescript', typescript, 'common', HOST_API_RULES);
  define('javascript', typescript, 'common', HOST_API_RULES);
  define('cpp', cpp, 'root', HOST_API_RULES);
  define('opencl', cpp, 'root', [
    [/(?:CLK?|memory_order|memory_scope)_\w+/, 'constant'],
    [new RegExp(`(?:__)?(?:${KERNEL_KEYWORDS.join('|')})\\b`), 'keyword'],
    [KERNEL_TYPE, 'type'],
    [/[a-zA-Z_]\w*/, { cases: { '@builtins': 'api', '@keywords': 'keyword', '@default': 'identifier' } }],
  ]);

  for (const defaults of SERVICES) {
    defaults.setCompilerOptions({
      ...defaults.getCompilerOptions(),
      lib: ['lib.es2023.d.ts'],
      // ES modules, found as a bundler would, and every file is one: host.ts may name a variable `event`.
      module: 99,
      moduleResolution: 100 as number,
      moduleDetection: 3,
      allowImportingTsExtensions: true,
      noEmit: true,
    });
    defaults.setEagerModelSync(true);
  }
  checkScripts();
}

/** Monaco checks a script when its own text changes, but not when what it imports does. New typings make it check all. */
export function checkScripts(): void {
  for (const defaults of SERVICES) defaults.setExtraLibs(TYPINGS);
}

export function languageOf(path: string, text: string): string {
  if (isScript(path)) return path.endsWith('.ts') ? 'typescript' : 'javascript';
  if (/\.(cl|clh|ocl)$/i.test(path)) return 'opencl';
  if (!/\.([ch](c|h|pp|xx|\+\+)?|inc)$/i.test(path)) return 'plaintext';
  return /^(__)?kernel\s+void/m.test(text) && !/\bmain\s*\(/.test(text) ? 'opencl' : 'cpp';
}
