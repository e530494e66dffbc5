// Holds the table against Khronos's own header, where the system has it.

import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CL } from '../constants.ts';
import { cSignature } from './c-signature.ts';
import { API } from './index.ts';

const HEADER = '/usr/include/CL/cl.h';

describe.skipIf(!existsSync(HEADER))('the system header', () => {
  const header = () => readFileSync(HEADER, 'utf8').replace(/\/\*[^]*?\*\//g, '');

  test('gives every constant the same value', () => {
    const definitions = [...header().matchAll(/#define (CL_\w+) +(?:(-?\d+|0x\w+)|\(1 << (\d+)\))\s*$/gm)];
    const values = definitions.map(
      ([, name, number, bit]) => [name, bit ? 2 ** Number(bit) : Number(number)] as const,
    );
    const shared = values.filter(([name]) => name in CL);
    expect(shared.length).toBeGreaterThan(450);
    expect(CL).toMatchObject(Object.fromEntries(shared));
  });

  test('gives every function the same parameter types', () => {
    const squeeze = (type: string) => type.replace(/\s/g, '');
    const declarations = [...header().matchAll(/CL_API_CALL\s+(cl\w+)\(([^;]*)\)[^;)]*;/g)].filter(
      ([, name]) => name in API,
    );
    expect(declarations.length).toBeGreaterThan(110);
    for (const [, name, list] of declarations) {
      const theirs = list
        .replace(/\w+ *\(CL_CALLBACK[^)]*\)\([^)]*\)/g, 'callback f')
        .split(',')
        .filter((parameter) => parameter !== 'void')
        .map((parameter) =>
          squeeze(parameter.trim().replace(/\w+(\[\])?$/, (_, array) => (array ? '*' : ''))),
        );
      const ours = cSignature(API[name]).parameters.map(({ type }) =>
        type.includes('(*)') ? 'callback' : squeeze(type),
      );
      expect([name, ...ours]).toEqual([name, ...theirs]);
    }
  });
});
