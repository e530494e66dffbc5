// Sucrase imports every language and transform that it knows, whatever it is asked to do. Scripts need only
// TypeScript and imports, so a bundle gets the other modules as exports that throw.

import type { Plugin } from 'vite';

const UNUSED = [
  // The check of its options, which hosts/script/build/parse.ts gives as constants.
  'Options',
  'parser/plugins/flow',
  'parser/plugins/jsx/index',
  'transformers/(ESMImport|Flow|JestHoist|JSX|NumericSeparator|Optional\\w+|React\\w+)Transformer',
];

export function leanSucrase(): Plugin {
  return {
    name: 'lean-sucrase',
    transform: {
      filter: { id: new RegExp(`/sucrase/dist/esm/(${UNUSED.join('|')})\\.js$`) },
      handler(code, id) {
        if (id.endsWith('/Options.js')) return { code: 'export function validateOptions() {}', map: null };
        const names = Array.from(
          code.matchAll(/^export (?:function (\w+)|default)/gm),
          ([, name]) => name ?? 'default',
        );
        const unused = `function unused() { throw new Error('This part of sucrase is left out.'); }`;
        return {
          code: `${unused} export { ${names.map((name) => `unused as ${name}`).join()} };`,
          map: null,
        };
      },
    },
  };
}
