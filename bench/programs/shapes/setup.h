/* What every shape needs: a context, kernels from a file, buffers, launches and a checksum. */
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) check(call, #call)
#define ARG(index, value) CHECK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem objects[8];
static int object_count;
static cl_int err;

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed: %d\n", what, (int)status);
        exit(1);
    }
}

static void open_device(void)
{
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    CHECK(err);
    queue = clCreateCommandQueue(context, device, 0, &err);
    CHECK(err);
}

static void close_device(void)
{
    while (object_count > 0)
        CHECK(clReleaseMemObject(objects[--object_count]));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseCommandQueue(queue));
    CHECK(clReleaseContext(context));
}

/* Builds NAME.cl, and takes its kernel NAME. */
static void load_kernel(const char *name, const char *options)
{
    static char text[8192];
    const char *source = text;
    snprintf(text, sizeof text, "%s.cl", name);
    FILE *file = fopen(text, "rb");
    check(!file, "fopen");
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &err);
    CHECK(err);
    CHECK(clBuildProgram(program, 1, &device, options, NULL, NULL));
    kernel = clCreateKernel(program, name, &err);
    CHECK(err);
    CHECK(clReleaseProgram(program));
}

static cl_mem keep(cl_mem made)
{
    CHECK(err);
    return objects[object_count++] = made;
}

static cl_mem buffer(size_t bytes, void *data)
{
    return keep(clCreateBuffer(context, data ? CL_MEM_COPY_HOST_PTR : 0, bytes, data, &err));
}

static void *download(cl_mem from, size_t bytes)
{
    void *data = malloc(bytes);
    CHECK(clEnqueueReadBuffer(queue, from, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
    return data;
}

static void launch_1d(size_t items)
{
    size_t local = 64, global = (items + local - 1) / local * local;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
}

static void launch_2d(size_t side)
{
    size_t local[2] = {16, 16}, global[2] = {(side + 15) / 16 * 16, (side + 15) / 16 * 16};
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
}

static cl_uint *random_words(size_t count)
{
    static cl_uint seed = 1;
    cl_uint *words = malloc(count * sizeof *words);
    for (size_t i = 0; i < count; i++) {
        seed = seed * 1664525u + 1013904223u;
        words[i] = seed ^ (seed >> 15);
    }
    return words;
}

/* From 0 to 1. */
static float *random_floats(size_t count)
{
    cl_uint *words = random_words(count);
    float *floats = malloc(count * sizeof *floats);
    for (size_t i = 0; i < count; i++)
        floats[i] = (float)(words[i] >> 22) / 1024.0f;
    free(words);
    return floats;
}

static void print_checksum(const cl_uint *words, size_t count)
{
    cl_uint checksum = 0;
    for (size_t i = 0; i < count; i++)
        checksum = checksum * 31u + words[i];
    printf("checksum=%08x\n", checksum);
}

/* To few digits, since drivers may round differently. */
static void print_mean(const float *floats, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += floats[i];
    printf("mean=%.3f\n", sum / count);
}
