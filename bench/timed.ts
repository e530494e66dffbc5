/** In processor time, of all this process's threads. */
export function timed<T>(work: () => T): { milliseconds: number; value: T } {
  const start = process.cpuUsage();
  const value = work();
  const { user, system } = process.cpuUsage(start);
  return { milliseconds: (user + system) / 1000, value };
}
