import { LimitExceeded, LIMITS } from '../../spec/limits.ts';
import { formatCount } from '../../trace/query/units.ts';
import type { KernelTables } from '../kernel.ts';

/** Refuses a kernel once some measure of the work on it passes the limit. */
export function checkSize(
  { entry }: KernelTables,
  size: number,
  limit: number = LIMITS.kernelStatements,
): void {
  if (size <= limit) return;
  const most = formatCount(LIMITS.kernelStatements);
  throw new LimitExceeded(
    `kernel '${entry.info.name}' is too large: with its calls written out, a kernel may come to about ${most} simple statements`,
  );
}
