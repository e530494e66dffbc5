import { expect, test } from 'vitest';
import { touchesOf } from './library-calls.ts';

const ISTREAM = '@_ZNSt3__213basic_istreamIcNS_11char_traitsIcEEE';
const STRING = 'St3__212basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE';
const args = ['%this', '%other'].map((value) => ({ type: 'ptr', value, text: `ptr ${value}` }));

test.each([
  [`${ISTREAM}rsERf`, [{ kind: 'write', pointer: '%other', factors: ['4'] }]],
  [`${ISTREAM}rsERd`, [{ kind: 'write', pointer: '%other', factors: ['8'] }]],
  [`@_ZN${STRING}6appendEPKc`, [{ kind: 'write', pointer: '%this' }]],
  [`@_ZN${STRING}pLB8ne210104EPKc`, [{ kind: 'write', pointer: '%this' }]],
  [`@_ZN${STRING}17__assign_externalEPKc`, [{ kind: 'write', pointer: '%this' }]],
  [`@_ZNK${STRING}7compareEPKc`, []],
])('what a compiled part of libc++ touches: %s', (callee, touches) => {
  expect(touchesOf(callee, args)).toMatchObject(touches);
});
