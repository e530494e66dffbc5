// The notation of the built-in table, and its expansion into single overloads.
//
// A signature is written once for a family of types, with these placeholders (shown for `short4`):
//
//   gentype   short4     ugentype  ushort4    wgentype  int4, twice as wide      floatn, intn...  float4, int4
//   sgentype  short      igentype  short4     rgentype  igentype, or int for a scalar
//
// A pointer that names no address space takes any that can be written, and `constant` too if it only reads numbers.

/** As `__OPENCL_C_VERSION__` gives it: 100, 110, 120, 200 or 300. */
export type Version = number;

export interface Family {
  names: readonly string[];
  /** Each is `result(type name, ...)`. */
  signatures: readonly string[];
  /** What `sgentype` ranges over. */
  types?: readonly string[];
  /** The widths that `gentype` ranges over; 1 is a scalar. */
  widths?: readonly number[];
  since?: Version;
  /** Its arguments follow rules that no signature can state, so `signatures` is only for people to read. */
  special?: true;
}

export interface Overload {
  name: string;
  result: string;
  parameters: { type: string; name: string }[];
  /** The family's `sgentype` and width in this overload. */
  element: string;
  width: number;
}

export const SIGNED = ['char', 'short', 'int', 'long'];
export const INTEGERS = SIGNED.flatMap((type) => [type, `u${type}`]);
export const FLOATS = ['float', 'double'];
export const NUMBERS = [...INTEGERS, ...FLOATS];
export const VECTOR_WIDTHS = [2, 3, 4, 8, 16];
export const WIDTHS = [1, ...VECTOR_WIDTHS];
export const ROUNDINGS = ['', '_rte', '_rtz', '_rtp', '_rtn'];

export function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

export function vectorName(element: string, width: number): string {
  return width === 1 ? element : `${element}${width}`;
}

/** The signed integer type as wide as `element`. */
export function signedOf(element: string): string {
  return { float: 'int', double: 'long' }[element] ?? element.replace(/^u/, '');
}

export function bitsOf(element: string): number {
  return 8 << SIGNED.indexOf(signedOf(element));
}

/** Replaces the placeholders in a signature or in OpenCL C text. */
export function instantiate(text: string, element: string, width: number): string {
  const signed = signedOf(element);
  return text.replace(
    /(?<![a-z])([suiwr]?)gentype\b|\b(u?int|u?short|float)n\b/g,
    (_, prefix?: string, fixed?: string) => {
      if (prefix === 's') return element;
      if (prefix === 'u') return vectorName(`u${signed}`, width);
      if (prefix === 'i') return vectorName(signed, width);
      if (prefix === 'r') return width === 1 ? 'int' : vectorName(signed, width);
      if (prefix === 'w')
        return vectorName(element.replace(signed, SIGNED[SIGNED.indexOf(signed) + 1]), width);
      return vectorName(fixed ?? element, width);
    },
  );
}

export function expand(name: string, family: Family): Overload[] {
  const overloads = new Map<string, Overload>();
  for (const element of family.types ?? ['int']) {
    for (const width of family.widths ?? [1]) {
      for (const signature of family.signatures) {
        const text = instantiate(signature, element, width);
        const [result, ...declarations] = text.split(/[(),] ?/).filter(Boolean);
        const parameters = declarations.map((declaration) => {
          const start = declaration.search(/\w+$/);
          return { type: declaration.slice(0, start).trim(), name: declaration.slice(start) };
        });
        // For a scalar, `gentype` and `sgentype` give the same overload twice.
        overloads.set(text, { name, result, parameters, element, width });
      }
    }
  }
  return [...overloads.values()];
}
