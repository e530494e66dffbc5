/* The first argument picks what to do. A trailing comment in brackets names a line for the tests. */
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define IS(name) (strcmp(mode, name) == 0)
#define CHECK(call) do { if ((call) != CL_SUCCESS) exit(9); } while (0)

enum { COUNT = 64, BYTES = COUNT * sizeof(int) };
typedef struct { cl_mem memory; cl_event ready; } Job;
typedef struct { int values[8]; } Row;

static const char *mode;
static struct { cl_context context; cl_command_queue queue; } env;
static int table[COUNT];

static cl_mem make_buffer(void)
{
    cl_mem made = clCreateBuffer(env.context, CL_MEM_COPY_HOST_PTR, BYTES, table, NULL);
    return made;
}

static void *allocate(size_t size)
{
    void *block = calloc(size, 1);
    return block;
}

static void write_from_stack(cl_mem buffer, int count)
{
    if (IS("scope")) {
        int staging[COUNT] = {0};
        clEnqueueWriteBuffer(env.queue, buffer, CL_FALSE, 0, BYTES, staging, 0, NULL, NULL);
    } /* [scope] */
    if (IS("vla")) {
        int sized[count];
        clEnqueueWriteBuffer(env.queue, buffer, CL_FALSE, 0, BYTES, sized, 0, NULL, NULL);
    } /* [vla] */
}

static void names(void)
{
    Job job, *next = allocate(sizeof *next);
    cl_event steps[2];
    cl_mem input1 = make_buffer();
    job.memory = make_buffer();
    for (int i = 0; i < 2; i++)
        CHECK(
            clEnqueueCopyBuffer(env.queue, input1, job.memory, /* [macro] */
                                0, 0, BYTES, 0, NULL, &steps[i]));
    clEnqueueMarkerWithWaitList(env.queue, /* [spread] */
                                0, NULL,
                                &next->ready);
}

static void widths(cl_device_id device)
{
    cl_ulong right;
    size_t on_linux;
    cl_uint wrong;
    clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof right, &right, NULL);
    clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof on_linux, &on_linux, NULL);
    printf("%d %d", on_linux == right, clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof wrong, &wrong, NULL));
}

static int plain_flag, result;
static atomic_int flag;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void CL_CALLBACK finished(cl_event event, cl_int status, void *data)
{
    char text[32];
    snprintf(text, sizeof text, "%d", 42 + status);
    result = atoi(text);
    if (IS("fence")) atomic_thread_fence(memory_order_release);
    if (IS("fence") || IS("relaxed")) atomic_store_explicit(&flag, 1, memory_order_relaxed);
    if (IS("atomic") || IS("unflushed")) flag = 1;
    if (IS("plain")) plain_flag = 1;
    if (IS("mutex") || IS("condition")) {
        pthread_mutex_lock(&lock);
        plain_flag = 1;
        pthread_cond_signal(&changed);
        pthread_mutex_unlock(&lock);
    }
}

static int locked_flag(void)
{
    pthread_mutex_lock(&lock);
    int seen = plain_flag;
    pthread_mutex_unlock(&lock);
    return seen;
}

static void await_callback(void)
{
    cl_event marker;
    clEnqueueMarkerWithWaitList(env.queue, 0, NULL, &marker);
    clSetEventCallback(marker, CL_COMPLETE, finished, NULL);
    if (!IS("unflushed")) clFlush(env.queue);
    if (IS("plain")) while (!plain_flag) {}
    if (IS("atomic") || IS("unflushed")) while (!flag) usleep(10);
    if (IS("fence") || IS("relaxed")) while (!atomic_load_explicit(&flag, memory_order_relaxed)) {}
    if (IS("fence")) atomic_thread_fence(memory_order_acquire);
    if (IS("mutex")) while (!locked_flag()) {}
    if (IS("condition")) {
        pthread_mutex_lock(&lock);
        clFinish(env.queue);
        while (!plain_flag) pthread_cond_wait(&changed, &lock);
        pthread_mutex_unlock(&lock);
    }
    printf("%d\n", result);
}

static int first_of(Row row)
{
    return row.values[0];
}

static void touch_pending(cl_mem buffer)
{
    int *results = allocate(2 * BYTES), copy[COUNT];
    Row row;
    clEnqueueReadBuffer(env.queue, buffer, CL_FALSE, 0, BYTES, IS("global") ? table : results, 0, NULL, NULL);
    if (IS("load")) printf("%d\n", results[COUNT - 1]); /* [load] */
    if (IS("global")) table[3] = 1; /* [global] */
    if (IS("struct")) row = *(Row *)results; /* [struct] */
    if (IS("by-value")) first_of(*(Row *)results); /* [by-value] */
    if (IS("memcpy")) memcpy(copy, results, BYTES); /* [memcpy] */
    if (IS("fwrite")) fwrite(results, 4, 1, stdout); /* [fwrite] */
    if (IS("printf")) printf("%s\n", (char *)results); /* [printf] */
    if (IS("free")) free(results); /* [free] */
    if (IS("realloc")) realloc(results, 100 * BYTES); /* [realloc] */
    if (IS("argument")) clEnqueueFillBuffer(env.queue, buffer, results, 4, 0, 4, 0, NULL, NULL); /* [argument] */
    if (IS("beside")) results[COUNT] = printf("%p\n", (void *)results);
    if (IS("short")) clEnqueueReadBuffer(env.queue, buffer, CL_TRUE, 0, BYTES, &row, 0, NULL, NULL); /* [short] */
}

static void overrun_mapping(void)
{
    cl_mem large = clCreateBuffer(env.context, 0, 64 * BYTES, NULL, NULL);
    int *part = clEnqueueMapBuffer(env.queue, large, CL_TRUE, CL_MAP_WRITE, 32 * BYTES, BYTES, 0, NULL, NULL, NULL);
    if (IS("offset")) part[32 * COUNT] = 1; /* [offset] */
    if (IS("transfer")) clEnqueueReadBuffer(env.queue, make_buffer(), CL_TRUE, 0, BYTES, part + 1, 0, NULL, NULL); /* [transfer] */
}

static void chain_events(void)
{
    cl_event events[2];
    clEnqueueMarkerWithWaitList(env.queue, 0, NULL, events);
    clEnqueueMarkerWithWaitList(env.queue, 1, events, events + IS("next")); /* [chain] */
}

static void copy_out_in_place(void)
{
    cl_mem wrapped = clCreateBuffer(env.context, CL_MEM_USE_HOST_PTR, BYTES, table, NULL);
    int *mapped = clEnqueueMapBuffer(env.queue, wrapped, CL_TRUE, CL_MAP_READ, 0, BYTES, 0, NULL, NULL, NULL);
    for (int i = 0; i < COUNT; i++) table[i] = mapped[i] + IS("changed"); /* [copy-out] */
    clEnqueueUnmapMemObject(env.queue, wrapped, mapped, 0, NULL, NULL);
}

int main(int argc, char **argv)
{
    cl_device_id device;
    mode = argv[2];
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL);
    env.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    env.queue = clCreateCommandQueue(env.context, device, 0, NULL);
    cl_mem buffer = make_buffer();
    if (strcmp(argv[1], "names") == 0) names();
    if (strcmp(argv[1], "mapping") == 0) overrun_mapping();
    if (strcmp(argv[1], "chain") == 0) chain_events();
    if (strcmp(argv[1], "copy-out") == 0) copy_out_in_place();
    if (strcmp(argv[1], "widths") == 0) widths(device);
    if (strcmp(argv[1], "callback") == 0) await_callback();
    if (strcmp(argv[1], "touch") == 0) write_from_stack(buffer, COUNT), touch_pending(buffer);
    clFinish(env.queue);
}
