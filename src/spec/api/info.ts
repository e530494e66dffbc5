// The answer to an info query, and the bytes that C receives for it.

import { sizeOf, type NameVersion, type ScalarType, type Struct } from './types.ts';

export type Info =
  | { kind: 'scalar'; type: ScalarType; value: number }
  | { kind: 'array'; type: ScalarType; value: readonly number[] }
  | { kind: 'string'; value: string }
  | { kind: 'image-format'; value: Struct<'cl_image_format'> }
  | { kind: 'name-versions'; value: readonly NameVersion[] }
  /** C passes an array of pointers, and each one that is not NULL receives a binary. */
  | { kind: 'binaries'; value: readonly Uint8Array[] };

const NAME_VERSION_BYTES = 68;
const encoder = new TextEncoder();

export function infoSize(info: Info): number {
  if (info.kind === 'scalar') return sizeOf(info.type);
  return info.kind === 'binaries' ? info.value.length * sizeOf('void*') : encodeInfo(info).length;
}

export function encodeInfo(info: Exclude<Info, { kind: 'binaries' }>): Uint8Array {
  switch (info.kind) {
    case 'scalar':
      return encodeNumbers(info.type, [info.value]);
    case 'array':
      return encodeNumbers(info.type, info.value);
    case 'string':
      return encoder.encode(`${info.value}\0`);
    case 'image-format':
      return encodeNumbers('cl_uint', [info.value.image_channel_order, info.value.image_channel_data_type]);
    case 'name-versions': {
      const bytes = new Uint8Array(info.value.length * NAME_VERSION_BYTES);
      info.value.forEach(({ name, version }, index) => {
        bytes.set(
          [...encodeNumbers('cl_version', [version]), ...encoder.encode(name)],
          index * NAME_VERSION_BYTES,
        );
      });
      return bytes;
    }
  }
}

function encodeNumbers(type: ScalarType, values: readonly number[]): Uint8Array {
  return new Uint8Array(
    (sizeOf(type) === 8 ? BigUint64Array.from(values, BigInt) : Uint32Array.from(values)).buffer,
  );
}
