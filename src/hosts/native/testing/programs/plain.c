/* The first argument picks what to do. A trailing comment in brackets names a line for the tests. */
#include <assert.h>
#include <omp.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define IS(name) (strcmp(argv[1], name) == 0)

static int runs = 7;

static int descend(int depth)
{
    int below = descend(depth + 1); /* [recursion] */
    return putchar(below);
}

static void too_large(void)
{
    float matrix[4096][4096]; /* [large-array] */
    matrix[0][0] = 1;
}

static void *work(void *nothing)
{
    return nothing;
}

inline int by_initial(const void *a, const void *b)
{
    return *(char *)a - *(char *)b;
}

static void clocks(void)
{
    struct timeval before, after;
    double start = omp_get_wtime();
    clock_t ticks = clock();
    time_t seconds = time(NULL);
    gettimeofday(&before, NULL);
    sleep(3600);
    usleep(250000);
    gettimeofday(&after, NULL);
    printf("%.2f %.2f ", omp_get_wtime() - start, (double)(clock() - ticks) / CLOCKS_PER_SEC);
    printf("%d %d\n", (int)(time(NULL) - seconds), (int)(after.tv_usec - before.tv_usec) / 1000);
}

static void files(void)
{
    unsigned char bytes[300];
    FILE *data = fopen("data/bytes.bin", "rb");
    size_t count = fread(bytes, 1, sizeof bytes, data); /* [no-file] */
    for (size_t i = 0; i < count; i++)
        printf("%02x", bytes[i]);

    printf(" %s", fopen("out.txt", "r") ? "left over" : "fresh");
    FILE *out = fopen("out.txt", "w");
    for (int i = 0; i < 100000; i++)
        fprintf(out, "%d\n", i);
    fclose(out);
    long long sum = 0;
    out = fopen("./out.txt", "r");
    for (int value; fscanf(out, "%d", &value) == 1;)
        sum += value;
    printf(" %lld %s\n", sum, fopen("/etc/passwd", "r") ? "open" : "closed");
}

int main(int argc, char **argv)
{
    int zero = argc - 2, *nothing = NULL;
    void (*no_function)(void) = NULL;
    char *block = malloc(8), line[64];
    pthread_t thread;
    uint64_t large = 5000000000;

    if (IS("null")) return nothing[100]; /* [null] */
    if (IS("wild")) *(int *)0x7000000f = 1; /* [wild] */
    if (IS("call-null")) no_function(); /* [call-null] */
    if (IS("abort")) abort(); /* [abort] */
    if (IS("assert")) assert(zero == 1); /* [assert] */
    if (IS("divide")) return 1 / zero; /* [divide] */
    if (IS("double-free")) free(block), free(block); /* [double-free] */
    if (IS("recursion")) descend(0);
    if (IS("large-array")) too_large();
    if (IS("thread")) pthread_create(&thread, NULL, work, NULL); /* [thread] */
    if (IS("spin")) while (zero == 0) usleep(1); /* [spin] */
    if (IS("endless")) for (unsigned i = 1; i != 0; i += 2) {} /* [endless] */
    if (IS("hoard")) while (malloc(1 << 26)) {} /* [hoard] */
    if (IS("wiping")) for (char *p = malloc(1 << 18);;) memset(p, 0, 1 << 18); /* [wiping] */
    if (IS("no-file") || IS("files")) files();
    if (IS("outside")) fopen("../kernel.cl", "r");
    if (IS("clocks")) clocks();
    if (IS("echo")) printf("%s|%s|%s", argv[2], argv[3], fgets(line, sizeof line, stdin));
    if (IS("widths")) printf("%lu %d %llu %*ld %s\n", large, large / 8, sizeof line, 3, large / large, "end");
    if (IS("rand")) for (int i = 0; i < 4; i++) printf("%d ", i == 3 ? srand(42), rand() : rand());
    if (IS("sort")) qsort(argv[2], strlen(argv[2]) / 2, 2, by_initial), puts(argv[2]);
    if (IS("state")) printf("%d %d %p %d", runs++, block[0]++, (void *)block, line[40]++);
    return IS("exit") ? 259 : 0;
}
