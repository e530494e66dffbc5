// Compiles each file of the command line to V8's bytecode, for src/cli/launcher.ts to start from.

import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import type { Plugin } from 'vite';
import { wrapModule } from '../src/cli/wrap-module.ts';

function compile(filename: string, code: string): Script {
  // Functions too, which V8 would leave until their first call. The bytecode records the flags, so they go back first.
  setFlagsFromString('--no-lazy');
  try {
    return new Script(wrapModule(code), { filename });
  } finally {
    setFlagsFromString('--lazy');
  }
}

export function bytecode(): Plugin {
  return {
    name: 'bytecode',
    generateBundle(_, bundle) {
      const emit = (fileName: string, source: string | Buffer): string =>
        this.emitFile({ type: 'asset', fileName, source });
      for (const file of Object.values(bundle)) {
        if (file.type === 'chunk' && !file.code.startsWith('#!'))
          emit(`${file.fileName}.bytecode`, compile(file.fileName, file.code).createCachedData());
      }
      emit('package.json', '{ "type": "commonjs" }\n');
    },
  };
}
