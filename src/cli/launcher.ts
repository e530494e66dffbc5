#!/usr/bin/env node
// Starts the built command from the bytecode that the build left beside each of its files (tools/bytecode.ts).
// Parsing them would take longer than most runs. V8 passes over bytecode that another version of it made.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { wrapModule } from './wrap-module.ts';

interface Module {
  exports: unknown;
}

const modules = new Map<string, Module>();

function load(id: string): unknown {
  if (!id.startsWith('./')) return require(id);
  let module = modules.get(id);
  if (!module) {
    modules.set(id, (module = { exports: {} }));
    const filename = join(__dirname, id);
    const cachedData = readFileSync(`${filename}.bytecode`);
    const source = wrapModule(readFileSync(filename, 'utf8'));
    new Script(source, { filename, cachedData }).runInThisContext()(
      module.exports,
      load,
      module,
      filename,
      __dirname,
    );
  }
  return module.exports;
}

load('./main.js');
