// Each case copies records whose `spare` is undefined. It then uses `value` or, with a second argument, `spare`.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <algorithm>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vector>

#define IS(name) (strcmp(argv[1], name) == 0)
#define USE(record) (broken ? (record).spare : (record).value)

struct Record {
    char tag;
    int value, spare;
};
enum { COUNT = 30000, LAST = COUNT - 1, BYTES = COUNT * sizeof(Record) };

static const char *source = "typedef struct { char tag; int value, spare; } Record;"
                            "kernel void k(global Record *r) { r += get_global_id(0); r->tag = 0xcd; r->value = 7; }";
static bool broken;

static int by_value(Record record)
{
    return USE(record); // [by-value]
}

static Record returned(const Record *records)
{
    return records[LAST];
}

static int recursive(const Record *records, int depth)
{
    Record own = {0, 0, 0};
    if (depth == 1)
        own = records[LAST];
    int inner = depth > 0 ? recursive(records, depth - 1) : 0;
    return inner + (depth == 1 ? USE(own) : own.spare); // [recursive]
}

static int by_values(const void *a, const void *b)
{
    return ((const Record *)a)->value - ((const Record *)b)->value;
}

int main(int argc, char **argv)
{
    broken = argc > 2;
    cl_device_id device;
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    size_t items = COUNT;
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    Record *got = (Record *)malloc(BYTES), *copy = (Record *)calloc(COUNT, sizeof(Record));
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, got, 0, NULL, NULL);

    int result = 0;
    if (IS("far")) result = USE(got[LAST]); // [far]
    if (IS("early")) {
        for (int i = 0; i < 40; i++)
            clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(Record), copy + 1000 + 100 * i, 0, NULL, NULL);
        result = USE(got[0]); // [early]
    }
    if (IS("overwritten")) {
        for (int i = 0; i < 2; i++) {
            result = USE(got[i]); // [overwritten]
            got[i].spare = 1;
        }
    }
    if (IS("memcpy")) {
        memcpy(copy, got, BYTES);
        memset(got, 0, BYTES);
        result = USE(copy[LAST]) + got[LAST].spare; // [memcpy]
    }
    if (IS("memmove")) {
        got[0].spare = 0;
        memmove(got + 1, got, 2 * sizeof(Record));
        result = got[1].spare + USE(got[2]); // [memmove]
    }
    if (IS("members")) {
        int value = got[0].value, spare = got[0].spare;
        copy[0].value = value, copy[0].spare = spare;
        spare = 0;
        result = spare + USE(copy[0]); // [members]
    }
    if (IS("local")) {
        Record first = got[0], second = first;
        first.spare = 0;
        result = first.spare + (second.tag != (char)0xcd) + USE(second); // [local]
    }
    if (IS("by-value")) result = by_value(got[LAST]);
    if (IS("returned")) result = USE(returned(got)); // [returned]
    if (IS("recursive")) result = recursive(got, 2);
    if (IS("realloc")) {
        got = (Record *)realloc(got, 4 * BYTES);
        result = USE(got[LAST]); // [realloc]
    }
    if (IS("qsort")) {
        got[1] = Record{0, 0, 0};
        qsort(got, 3, sizeof(Record), by_values);
        result = got[0].spare + USE(got[1]); // [qsort]
    }
    if (IS("vector")) {
        std::vector<Record> records(got, got + 2);
        records.push_back(Record{0, 0, 0});
        std::sort(records.begin(), records.end(), [](Record a, Record b) { return a.value < b.value; });
        result = records[0].spare + USE(records[2]); // [vector]
    }
    if (IS("round-trip")) {
        cl_mem other = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, got, NULL);
        Record *mapped = (Record *)clEnqueueMapBuffer(queue, other, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, NULL);
        mapped[0] = Record{0, 0, 0};
        mapped[0] = mapped[1];
        clEnqueueUnmapMemObject(queue, other, mapped, 0, NULL, NULL);
        clEnqueueReadBuffer(queue, other, CL_TRUE, 0, sizeof(Record), copy, 0, NULL, NULL);
        result = USE(copy[0]); // [round-trip]
    }
    printf("%d", result);
    return 0;
}
