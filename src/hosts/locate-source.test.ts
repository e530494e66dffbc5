import { expect, test } from 'vitest';
import { LineIndex } from './line-index.ts';
import { createSourceLocator } from './locate-source.ts';

const CALL = { file: 'host.c', line: 99 };
const KERNEL = 'kernel void fill(global int* out) {\n  // café\n  out[0] = oops;\n}\n';

function whereIs(word: string, text: string, files: Record<string, string>) {
  const locator = createSourceLocator(Object.entries(files).map(([path, content]) => ({ path, content })));
  const visible = text.replace('\uFEFF', '');
  const { line, column } = new LineIndex(visible).positionAt(visible.indexOf(word));
  return Object.values(locator(text, CALL).locate(line, column)).join(':');
}

test('a whole file is found, however it was saved and read', () => {
  const saved = `\uFEFF${KERNEL.replaceAll('\n', '\r\n')}`;
  for (const [text, file] of [
    [KERNEL, KERNEL],
    [saved, saved],
    [KERNEL, saved],
    [KERNEL.replace('é', '\uFFFD'), KERNEL],
  ]) {
    expect(whereIs('oops', text, { 'k.cl': file })).toBe('k.cl:3:12');
  }
});

test('the end of a line, where a semicolon is missing, stays on that line', () => {
  expect(whereIs('\n}', KERNEL, { 'k.cl': KERNEL })).toBe('k.cl:3:17');
});

test('of two files that start alike, the one that was read is found', () => {
  const files = {
    'a.cl': `${KERNEL}kernel void more() {}`,
    'b.cl': KERNEL,
    'c.cl': KERNEL.replace('oops', '1'),
  };
  expect(whereIs('oops', KERNEL, files)).toBe('b.cl:3:12');
});

test('joined files keep their own lines', () => {
  const files = { 'common.h': '#define SIZE 16\n#define HALF 8\n', 'k.cl': KERNEL };
  const text = files['common.h'] + KERNEL;
  expect([whereIs('HALF', text, files), whereIs('oops', text, files)]).toEqual(['common.h:2:9', 'k.cl:3:12']);
});

test("C's adjacent literals are found across comments and escapes", () => {
  const host = `const char* source =\r\n  "kernel void f() {\\n" /* "no" */\r\n  "  printf(\\"%d\\\\n\\", oops);\\n"\r\n  "}";`;
  expect(whereIs('oops', 'kernel void f() {\n  printf("%d\\n", oops);\n}', { 'host.c': host })).toBe(
    'host.c:3:24',
  );
});

test('a stringified macro argument is found, though it became one line', () => {
  const host =
    'const char* source = STRINGIFY(\n  kernel void f(global int* out) {\n    out[0] = oops;\n  });';
  expect(whereIs('oops', 'kernel void f(global int* out) { out[0] = oops; }', { 'host.c': host })).toBe(
    'host.c:3:14',
  );
});

test('a template is found on both sides of what it interpolates', () => {
  const host =
    'const source = `\nkernel void f(global int* out) {\n  out[${size - 1}] = 0;\n  out[0] = oops;\n}`;';
  const text = '\nkernel void f(global int* out) {\n  out[255] = 0;\n  out[0] = oops;\n}';
  expect(whereIs('oops', text, { 'host.ts': host })).toBe('host.ts:4:12');
  expect(whereIs('255', text, { 'host.ts': host })).toBe('host.ts:3:6');
});

test('text that no file holds is placed at the call', () => {
  expect(whereIs('oops', KERNEL, { 'host.c': 'int main() {}' })).toBe('host.c:99');
});
