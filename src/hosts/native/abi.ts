// What instrumented code, the support code and the running host agree on.

/**
 * Nothing of the program's lives below this address, so null pointers fault, and so do handles, which are small numbers.
 * A small program's memory stays under 32 MiB, past which V8 collects all its garbage first.
 */
export const FIRST_ADDRESS = 18 * 2 ** 20;
/** Three tables lie just below it. As C arrays they would fill the object file with 16 MiB of zeros. */
export const SHADOW_ADDRESS = 2 * 2 ** 20;
export const VARIABLES_ADDRESS = 6 * 2 ** 20;
export const BLOCKS_ADDRESS = 10 * 2 ** 20;
export const STACK_BYTES = 8 * 2 ** 20;

/**
 * Each page of host memory has a shadow byte. An access that finds too low a level there asks the running host, which
 * reports the access or raises the level. All start at 0, so a fresh run sets nothing up.
 */
export const PAGE_BITS = 10;
export const MAY_READ = 1;
export const MAY_WRITE = 2;
/** A load or store looks at its first page only, so a watch reaches this far before its range. */
export const WIDEST_ACCESS = 16;

/**
 * The instrumented code passes an index into this list. The kinds before 'write' only read.
 * A `copy` and a `paste` are the two halves of a copy, which neither uses undefined bytes nor defines them.
 */
export const ACCESS_KINDS = [
  'read',
  'copy',
  'write',
  'paste',
  'free',
  'volatile-read',
  'volatile-write',
  'relaxed-read',
  'relaxed-write',
  'acquire',
  'release',
  'acq-rel',
  'up',
  'down',
] as const;
export type AccessKind = (typeof ACCESS_KINDS)[number];

/** How many of a call's structs that are passed by value are followed into it. */
export const PASSED_STRUCTS = 16;

/** Loop steps between two calls of the running host. */
export const STEPS_PER_TICK = 4096;

/** A byte for each of a unit's marks. The address of a byte names its mark in the whole program. */
export const marksSymbol = (unit: string): string => `__sp_marks_${unit}`;
/** Address, size and name mark of each of a unit's global variables, up to a zero address. */
export const globalsSymbol = (unit: string): string => `__sp_globals_${unit}`;

/** Functions of libc that the running host stands in for. The linker renames each to `__wrap_NAME`. */
export const REPLACED_FUNCTIONS = [
  'abort',
  'pthread_create',
  'thrd_create',
  'pthread_mutex_lock',
  'pthread_mutex_trylock',
  'pthread_mutex_unlock',
  'pthread_spin_lock',
  'pthread_spin_unlock',
  'pthread_rwlock_rdlock',
  'pthread_rwlock_wrlock',
  'pthread_rwlock_unlock',
  'pthread_cond_wait',
  'pthread_cond_timedwait',
  'pthread_cond_signal',
  'pthread_cond_broadcast',
  'sem_wait',
  'sem_trywait',
  'sem_post',
] as const;
export type ReplacedFunction = (typeof REPLACED_FUNCTIONS)[number];

/** What instrumented code and the support code import, each as `__sp_NAME`. */
export const HOOKS = [
  'access',
  'variable',
  'copied',
  'unexplained',
  'synchronize',
  'fence',
  'release',
  'tick',
  'spin',
  'label',
  'crash',
  'thrown',
  'out_of_memory',
] as const;
export type Hook = (typeof HOOKS)[number];
