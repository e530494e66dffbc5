// What programs written for Linux on x86 expect, and WASI's headers leave out.

/** Read before every source. */
export const PRELUDE = 'syncpoint-prelude.h';

const STANDARD_CPP_HEADERS =
  'algorithm array atomic bitset cassert cctype cfloat chrono climits cmath complex cstdint cstdio cstdlib cstring ' +
  'ctime deque fstream functional iomanip iostream iterator limits list map memory mutex numeric queue random set ' +
  'sstream stack stdexcept string thread tuple unordered_map unordered_set utility vector';

const withCLinkage = (declarations: string): string =>
  `#ifdef __cplusplus\nextern "C" {\n#endif\n${declarations}\n#ifdef __cplusplus\n}\n#endif`;

// The first C++ bindings include these for a fence and three types.
const FENCES = `
#include <malloc.h>
#define _mm_mfence() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define _mm_pause() ((void)0)
#define _mm_malloc(size, alignment) memalign(alignment, size)
#define _mm_free free`;
const GL_TYPES = 'typedef int GLint;\ntypedef unsigned GLuint;\ntypedef unsigned GLenum;';

const HEADERS: Record<string, string> = {
  [PRELUDE]: `
#ifdef __cplusplus
/* libc++ was built without __linux__, and must settle these before it sees the macro. */
#include <__config>
#include <__atomic/contention_t.h>
/* Without these lists the members of std::string are compiled from its header, and so instrumented. */
#define _LIBCPP___STRING_EXTERN_TEMPLATE_LISTS_H
#define _LIBCPP_STRING_UNSTABLE_EXTERN_TEMPLATE_LIST(declare, character)
#endif
#define __linux__ 1
#define __unix__ 1
#define CLOCK_MONOTONIC_RAW CLOCK_MONOTONIC
#define CLOCK_PROCESS_CPUTIME_ID CLOCK_MONOTONIC
#define CLOCK_THREAD_CPUTIME_ID CLOCK_MONOTONIC`,
  'malloc.h': `
#include_next <malloc.h>
#include <stdlib.h>
${withCLinkage('void *memalign(size_t alignment, size_t size);')}`,
  'omp.h': `
${withCLinkage('double omp_get_wtime(void);')}
static inline double omp_get_wtick(void) { return 1e-9; }
static inline int omp_get_thread_num(void) { return 0; }
static inline int omp_get_num_threads(void) { return 1; }
static inline int omp_get_max_threads(void) { return 1; }
static inline int omp_get_num_procs(void) { return 1; }
static inline int omp_in_parallel(void) { return 0; }
static inline void omp_set_num_threads(int count) {}
static inline void omp_set_dynamic(int on) {}`,
  'xmmintrin.h': FENCES,
  'emmintrin.h': FENCES,
  'GL/gl.h': GL_TYPES,
  'bits/stdc++.h': STANDARD_CPP_HEADERS.replace(/\S+ ?/g, (name) => `#include <${name.trim()}>\n`),
};

/** By path. */
export function systemHeaders(): Record<string, string> {
  return Object.fromEntries(Object.entries(HEADERS).map(([path, text]) => [path, `#pragma once\n${text}\n`]));
}
