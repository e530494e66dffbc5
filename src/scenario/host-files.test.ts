import { expect, test } from 'vitest';
import { findHost } from './host-files.ts';
import { scenarioOf } from './testing/scenarios.ts';

const MAIN = 'int main(void) { return 0; }';

test('host.ts is the host, beside kernels and helpers', () => {
  expect(findHost(scenarioOf({ 'host.ts': '', 'k.cl': '', 'sum.c': '' }))).toEqual({
    kind: 'script',
    main: 'host.ts',
  });
});

test('a native host is its main and the other sources, but no kernel that is named .c', () => {
  const files = {
    'common/util.cpp': 'const char* source = "__kernel void f() {}"; // int main() is elsewhere',
    'lab/host.c': `/* it's here */ ${MAIN}`,
    'lab/kernel.c': '__kernel void f() {}',
  };
  expect(findHost(scenarioOf(files))).toEqual({
    kind: 'native',
    main: 'lab/host.c',
    sources: ['lab/host.c', 'common/util.cpp'],
  });
});

test('several mains need a choice, and the others then stay out', () => {
  const files = { 'a.c': MAIN, 'b.cpp': 'int\r\nmain (int argc, char** argv) {}' };
  expect(() => findHost(scenarioOf(files))).toThrow('several programs here: a.c, b.cpp');
  expect(findHost(scenarioOf(files, { main: 'b.cpp' }))).toMatchObject({ sources: ['b.cpp'] });
  expect(() => findHost(scenarioOf(files, { main: 'c.c' }))).toThrow('no such file');
});

test('kernels alone are no program', () => {
  expect(() => findHost(scenarioOf({ 'k.cl': '' }))).toThrow('There is no host program');
});
