// What the functions of libc touch through their arguments.

/**
 * Each entry is `r`ead, `c`opy, `w`rite or `p`aste, the pointer's argument, and then the arguments that multiply to the
 * size. `:8` gives the size itself, `-1` the argument where the range ends, and `?` allows a null pointer.
 * A capital letter marks a string. A stream counts as a read of one byte, so that a null one faults.
 * The strings that the printf family prints are seen in support/library.c.
 */
const NAMES_BY_TOUCHES: Record<string, string> = {
  'c12 w02': 'memcpy memmove mempcpy',
  'c02 w12': 'bcopy',
  w02: 'memset',
  w01: 'bzero explicit_bzero getentropy',
  'r02 r12': 'memcmp bcmp',
  r02: 'memchr memrchr',
  p012: 'qsort',
  r123: 'bsearch',
  R0: `strlen strdup strchr strrchr index rindex atoi atol atoll atof puts printf vprintf scanf getenv
    remove unlink access mkdir rmdir chdir opendir open`,
  'R0?': 'perror system',
  'R1?': 'setlocale',
  R01: 'strnlen strndup',
  'R0 R1': `strcmp strcasecmp strcoll strstr strcasestr strspn strcspn strpbrk sscanf fopen rename setenv`,
  'R02 R12': 'strncmp strncasecmp',
  'R1 W0': 'strcpy stpcpy strcat sprintf vsprintf',
  'R12 w02': 'strncpy',
  'R12 W0': 'strncat',
  'R0 w1:4?': 'strtol strtoul strtoll strtoull strtod strtof strtold strtoimax strtoumax',
  'R2 W01': 'snprintf vsnprintf',
  'R1 w0:4': 'asprintf vasprintf',
  R2: 'getopt getopt_long getopt_long_only',
  'R0 r1': 'fputs',
  'W01 r2': 'fgets',
  'w012 r3': 'fread',
  'c012 r3': 'fwrite',
  w12: 'read pread',
  c12: 'write pwrite',
  'r0 R1': 'fprintf vfprintf fscanf',
  r0: 'fseek fseeko ftell ftello rewind feof ferror clearerr fileno fgetc getc fclose setbuf setvbuf',
  r1: 'fputc putc ungetc',
  'w0:4': 'posix_memalign',
  'p0:4': 'rand_r',
  'w0:8?': 'time',
  'w0:8': 'div ldiv',
  'w1:4': 'frexp frexpf frexpl modff lgamma_r lgammaf_r',
  'w1:8': 'modf',
  'w2:4': 'remquo remquof',
  'w1:4 w2:4': 'sincosf',
  'w1:8 w2:8': 'sincos',
  'w0:16?': 'gettimeofday',
  'w0:12': 'timespec_get',
  'w1:12?': 'clock_gettime clock_getres',
  'r0:12': 'nanosleep thrd_sleep',
  'r0:8': 'localtime gmtime ctime',
  'r0:8 w1:36': 'localtime_r gmtime_r',
  'R2 r3:36 W01': 'strftime',
  'R0 w1:144': 'stat lstat',
  'w1:144': 'fstat',
};

export const LIBC_TOUCHES: ReadonlyMap<string, string> = new Map(
  Object.entries(NAMES_BY_TOUCHES).flatMap(([touches, names]) =>
    names.split(/\s+/).map((name) => [name, touches]),
  ),
);

/** These use only objects of the library's own, end the run, or tell the running host themselves what they touch. */
export const HARMLESS_IN_LIBC =
  /^(free|realloc|fflush|readdir|closedir|atexit|signal|__assert_fail|__dynamic_cast|__cxa_\w+|(pthread|sem|mtx|cnd)_\w+)$/;
