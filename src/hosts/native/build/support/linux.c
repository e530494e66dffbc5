/* What Linux has and WASI lacks. */
#include <semaphore.h>
#include <time.h>

WEAK double omp_get_wtime(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

/* There is no shell. Programs from Windows end with system("pause"). */
WEAK int system(const char *command)
{
    return command ? 127 << 8 : 0;
}

WEAK int sem_init(sem_t *semaphore, int shared, unsigned count)
{
    *(unsigned *)semaphore = count;
    return 0;
}

WEAK int sem_destroy(sem_t *semaphore)
{
    return 0;
}

typedef int (*Comparison)(const void *, const void *);

static void copy_item(char *to, const char *from, size_t size)
{
    __sp_follow_copy(to, from, size);
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, size);
}

static void merge_sort(char *items, size_t count, size_t size, Comparison compare, char *scratch)
{
    if (count < 2)
        return;
    char *middle = items + count / 2 * size, *end = items + count * size;
    merge_sort(items, count / 2, size, compare, scratch);
    merge_sort(middle, count - count / 2, size, compare, scratch);
    char *left = items, *right = middle, *out = scratch;
    for (; left < middle; out += size) {
        int takes_right = right < end && compare(left, right) > 0;
        copy_item(out, takes_right ? right : left, size);
        right += takes_right ? size : 0;
        left += takes_right ? 0 : size;
    }
    __sp_follow_copy(items, scratch, out - scratch);
    memcpy(items, scratch, out - scratch);
}

/* Stable like glibc's, which programs come to rely on, and several times faster than WASI's. */
void __wrap_qsort(void *items, size_t count, size_t size, Comparison compare)
{
    char *scratch = __wrap_malloc(count * size);
    merge_sort(items, count, size, compare, scratch);
    __sp_follow_copy(scratch, NULL, count * size);
    __sp_deallocate(scratch);
}

/* The additive generator behind glibc's rand(), so that a program prints the numbers that it prints on Linux. */
enum { LAG = 31, SHORT_LAG = 3 };
static uint32_t history[LAG];
static uint64_t draws;

long __wrap_random(void);

void __wrap_srandom(unsigned seed)
{
    history[0] = seed ? seed : 1;
    for (int i = 1; i < LAG; i++) {
        int64_t next = 16807ll * (int32_t)history[i - 1] % INT32_MAX;
        history[i] = next < 0 ? next + INT32_MAX : next;
    }
    for (draws = SHORT_LAG; draws < SHORT_LAG + 10 * LAG;)
        __wrap_random();
}

long __wrap_random(void)
{
    if (!draws)
        __wrap_srandom(1);
    uint32_t next = history[draws % LAG] += history[(draws - SHORT_LAG) % LAG];
    draws++;
    return next >> 1;
}

void __wrap_srand(unsigned seed)
{
    __wrap_srandom(seed);
}

int __wrap_rand(void)
{
    return __wrap_random();
}
