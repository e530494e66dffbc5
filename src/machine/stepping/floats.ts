// When floats may be combined in any order with the same result.

/** `values` are what the object held at first, and every operand. */
export function commuteExactly(operation: string, values: number[]): boolean {
  if (values.some((value) => Number.isNaN(value) || Object.is(value, -0))) return false;
  if (!operation.endsWith('add')) return true;
  // No partial sum is rounded if all are multiples of one power of two, and small enough to be counted in it.
  const total = values.reduce((sum, value) => sum + Math.abs(value), 0);
  const [digits, largest] = operation.startsWith('f32') ? [24, 2 ** 127] : [52, 2 ** 1023];
  const unit = 2 ** (Math.floor(Math.log2(total)) + 1 - digits);
  return total === 0 || (total < largest && values.every((value) => value % unit === 0));
}
