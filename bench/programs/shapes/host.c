/* Programs of many shapes. argv[1] names one, and argv[2] is its size. */
#include "setup.h"

static void nbody(int n)
{
    load_kernel("nbody", "");
    size_t bytes = n * sizeof(cl_float4);
    cl_mem before = buffer(bytes, random_floats(4 * n)), after = buffer(bytes, NULL);
    ARG(0, before);
    ARG(1, after);
    ARG(2, n);
    launch_1d(n);
    print_mean(download(after, bytes), 4 * n);
}

/* For a kernel that takes an output of `words` words and the size. */
static void generate(const char *name, int n, size_t words, void (*launch)(size_t))
{
    load_kernel(name, "");
    cl_mem out = buffer(4 * words, NULL);
    ARG(0, out);
    ARG(1, n);
    launch(n);
    print_checksum(download(out, 4 * words), words);
}

static void hash(int n)
{
    generate("hash", n, 2 * n, launch_1d);
}

static void mandelbrot(int n)
{
    generate("mandelbrot", n, n * n, launch_2d);
}

static void grey(int n)
{
    load_kernel("grey", "");
    cl_mem rgb = buffer(3 * n, random_words(n)), out = buffer(n, NULL);
    ARG(0, rgb);
    ARG(1, out);
    ARG(2, n);
    launch_1d(n);
    print_checksum(download(out, n), n / 4);
}

static void blur(int n)
{
    load_kernel("blur", "");
    cl_image_format bytes = {CL_RGBA, CL_UNORM_INT8}, floats = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = n, .image_height = n};
    cl_mem in = keep(clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &bytes, &shape,
                                   random_words(n * n), &err));
    cl_mem out = keep(clCreateImage(context, CL_MEM_WRITE_ONLY, &floats, &shape, NULL, &err));
    ARG(0, in);
    ARG(1, out);
    launch_2d(n);
    size_t origin[3] = {0, 0, 0}, region[3] = {n, n, 1};
    float *pixels = malloc(n * n * sizeof(cl_float4));
    CHECK(clEnqueueReadImage(queue, out, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL));
    print_mean(pixels, 4 * n * n);
}

static void particles(int n)
{
    load_kernel("particles", "");
    size_t floats = 5 * n;
    cl_mem all = buffer(4 * floats, random_floats(floats));
    ARG(0, all);
    ARG(1, n);
    for (int step = 0; step < 4; step++)
        launch_1d(n);
    print_mean(download(all, 4 * floats), floats);
}

static void transpose(int n)
{
    load_kernel("transpose", "");
    cl_mem in = buffer(4 * n * n, random_words(n * n)), out = buffer(4 * n * n, NULL);
    ARG(0, in);
    ARG(1, out);
    ARG(2, n);
    launch_2d(n);
    print_checksum(download(out, 4 * n * n), n * n);
}

static void sparse(int n)
{
    load_kernel("sparse", "");
    cl_uint *starts = malloc(4 * (n + 1));
    starts[0] = 0;
    for (int row = 0; row < n; row++)
        starts[row + 1] = starts[row] + 1 + row % 7;
    size_t entries = starts[n];
    cl_uint *columns = random_words(entries);
    for (size_t i = 0; i < entries; i++)
        columns[i] %= n;
    cl_mem buffers[] = {buffer(4 * (n + 1), starts), buffer(4 * entries, columns),
                        buffer(4 * entries, random_floats(entries)), buffer(4 * n, random_floats(n)),
                        buffer(4 * n, NULL)};
    for (int i = 0; i < 5; i++)
        ARG(i, buffers[i]);
    ARG(5, n);
    launch_1d(n);
    print_mean(download(buffers[4], 4 * n), n);
}

static void heat(int n)
{
    load_kernel("heat", "");
    float *start = random_floats(n * n);
    cl_mem grids[] = {buffer(4 * n * n, start), buffer(4 * n * n, start)};
    ARG(2, n);
    for (int step = 0; step < 10; step++) {
        ARG(0, grids[step % 2]);
        ARG(1, grids[1 - step % 2]);
        launch_2d(n);
    }
    print_mean(download(grids[0], 4 * n * n), n * n);
}

/* Sorts n arrays of 512 words, with 45 launches for each. */
static void bitonic(int n)
{
    enum { LENGTH = 512 };
    load_kernel("bitonic", "");
    cl_mem keys = buffer(4 * LENGTH, NULL);
    cl_uint *arrays = random_words(n * LENGTH);
    ARG(0, keys);
    for (cl_uint *array = arrays; array < arrays + n * LENGTH; array += LENGTH) {
        CHECK(clEnqueueWriteBuffer(queue, keys, CL_FALSE, 0, 4 * LENGTH, array, 0, NULL, NULL));
        for (int block = 2; block <= LENGTH; block *= 2) {
            for (int distance = block / 2; distance > 0; distance /= 2) {
                ARG(1, block);
                ARG(2, distance);
                launch_1d(LENGTH);
            }
        }
        CHECK(clEnqueueReadBuffer(queue, keys, CL_TRUE, 0, 4 * LENGTH, array, 0, NULL, NULL));
    }
    print_checksum(arrays, n * LENGTH);
}

static void pi(int steps)
{
    load_kernel("pi", "");
    int items = 1024, each = steps / items, groups = items / 64;
    cl_mem sums = buffer(4 * groups, NULL);
    ARG(0, each);
    CHECK(clSetKernelArg(kernel, 1, 64 * sizeof(float), NULL));
    ARG(2, sums);
    launch_1d(items);
    print_mean(download(sums, 4 * groups), groups);
}

/* A chain of n launches that goes round 16 queues. */
static void relay(int n)
{
    enum { QUEUES = 16, WORDS = 64 };
    load_kernel("relay", "");
    cl_command_queue queues[QUEUES];
    for (int i = 0; i < QUEUES; i++) {
        queues[i] = clCreateCommandQueue(context, device, 0, &err);
        CHECK(err);
    }
    cl_mem baton = buffer(4 * WORDS, random_words(WORDS));
    ARG(0, baton);
    size_t items = WORDS;
    cl_event last = NULL, next;
    for (int i = 0; i < n; i++) {
        CHECK(clEnqueueNDRangeKernel(queues[i % QUEUES], kernel, 1, NULL, &items, NULL, last ? 1 : 0,
                                     last ? &last : NULL, &next));
        CHECK(clFlush(queues[i % QUEUES]));
        if (last)
            CHECK(clReleaseEvent(last));
        last = next;
        if (i % 64 == 63 || i == n - 1)
            CHECK(clWaitForEvents(1, &last));
    }
    CHECK(clReleaseEvent(last));
    for (int i = 0; i < QUEUES; i++)
        CHECK(clReleaseCommandQueue(queues[i]));
    print_checksum(download(baton, 4 * WORDS), WORDS);
}

/* n children, in launches that the device queue can hold. */
static void children(int n)
{
    enum { BATCH = 512, WORDS = 4 * BATCH };
    load_kernel("children", "-cl-std=CL2.0");
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
        CL_QUEUE_SIZE, 128 * BATCH, 0};
    cl_command_queue on_device = clCreateCommandQueueWithProperties(context, device, properties, &err);
    CHECK(err);
    cl_mem counts = buffer(4 * WORDS, random_words(WORDS));
    ARG(0, counts);
    for (int made = 0; made < n; made += BATCH)
        launch_1d(BATCH);
    print_checksum(download(counts, 4 * WORDS), WORDS);
    CHECK(clReleaseCommandQueue(on_device));
}

#define SHAPE(name) {#name, name}

static const struct {
    const char *name;
    void (*run)(int size);
} SHAPES[] = {SHAPE(nbody),     SHAPE(hash),      SHAPE(mandelbrot), SHAPE(grey), SHAPE(blur),
              SHAPE(particles), SHAPE(transpose), SHAPE(sparse),     SHAPE(heat), SHAPE(bitonic),
              SHAPE(pi),        SHAPE(relay),     SHAPE(children)};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof SHAPES / sizeof *SHAPES; i++) {
        if (strcmp(argv[1], SHAPES[i].name) == 0) {
            open_device();
            SHAPES[i].run(atoi(argv[2]));
            close_device();
            return 0;
        }
    }
    fprintf(stderr, "usage: %s SHAPE SIZE\n", argv[0]);
    return 2;
}
