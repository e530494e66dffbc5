/* What only C can show. The first argument picks a case, and a second one breaks it on the line that is marked. */
#include <CL/cl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNKS = 4, COUNT = 16, BYTES = COUNT * sizeof(int) };

typedef struct {
    int values[COUNT];
    int sum;
    cl_event done;
} Chunk;

static int broken;
static cl_context context;
static cl_command_queue queue;
static cl_kernel fill;
static cl_mem buffer;
static Chunk chunks[CHUNKS];

static void launch(cl_mem target, size_t items)
{
    clSetKernelArg(fill, 0, sizeof target, &target);
    clEnqueueNDRangeKernel(queue, fill, 1, NULL, &items, NULL, 0, NULL, NULL);
}

static void read_then(int count, void(CL_CALLBACK *callback)(cl_event, cl_int, void *))
{
    for (int i = 0; i < count; i++) {
        cl_event read;
        chunks[i].done = clCreateUserEvent(context, NULL);
        clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, chunks[i].values, 0, NULL, &read);
        clSetEventCallback(read, CL_COMPLETE, callback, &chunks[i]);
    }
    clFlush(queue);
}

static int total;

static void CL_CALLBACK sum_and_signal(cl_event event, cl_int status, void *data)
{
    Chunk *chunk = data;
    for (int i = 0; i < COUNT; i++)
        chunk->sum += chunk->values[i];
    if (broken)
        total += chunk->sum; /* [user-events] */
    clReleaseEvent(event);
    clSetUserEventStatus(chunk->done, CL_COMPLETE);
}

static int user_events(void)
{
    int sum = 0;
    read_then(CHUNKS, sum_and_signal);
    for (int i = 0; i < CHUNKS; i++) {
        clWaitForEvents(1, &chunks[i].done);
        clReleaseEvent(chunks[i].done);
        sum += chunks[i].sum;
    }
    return sum;
}

static atomic_int arrived;
static volatile int arrived_volatile;

static void CL_CALLBACK count_atomically(cl_event event, cl_int status, void *data)
{
    Chunk *chunk = data;
    chunk->sum = chunk->values[0];
    if (broken)
        arrived_volatile++; /* [atomic] */
    else
        atomic_fetch_add(&arrived, 1);
}

static int atomic_counter(void)
{
    read_then(CHUNKS, count_atomically);
    while ((broken ? arrived_volatile : atomic_load(&arrived)) < CHUNKS)
        usleep(100);
    return chunks[0].sum + chunks[1].sum;
}

/* A digit for each count that it sees. */
static int batches(void)
{
    int digits = 0;
    read_then(3, count_atomically);
    for (int seen = 0, now; seen < 3; seen = now) {
        while ((now = atomic_load(&arrived)) == seen)
            ;
        digits = 10 * digits + now;
    }
    return digits;
}

static int counted(void)
{
    return atomic_load(&arrived);
}

static void wait_for(int count)
{
    while (counted() < count)
        ;
}

/* On a rare schedule it takes the first to count for the first chunk. */
static int first_count(void)
{
    cl_event marker;
    cl_int status, sum = 0;
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker);
    clFlush(queue);
    clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    read_then(2, count_atomically);
    if (status == CL_RUNNING) {
        wait_for(1);
        sum = chunks[0].sum;
    }
    wait_for(2);
    return sum;
}

/* Likewise if one has counted before the wait begins. */
static int early_count(void)
{
    read_then(2, count_atomically);
    int sum = counted() == 1 ? chunks[0].sum : 0;
    wait_for(2);
    return sum;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void CL_CALLBACK add_under_lock(cl_event event, cl_int status, void *data)
{
    pthread_mutex_lock(&lock); /* [registration] */
    total += ((Chunk *)data)->values[0];
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
}

static int mutex(void)
{
    read_then(3, add_under_lock);
    pthread_mutex_lock(&lock);
    clFinish(queue);
    while (total < (broken ? 14 : 21))
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    return total; /* [mutex] */
}

static int registration(void)
{
    if (broken)
        pthread_mutex_lock(&lock);
    read_then(1, add_under_lock);
    if (!broken)
        pthread_mutex_lock(&lock);
    while (total == 0)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    return total;
}

static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;

static void CL_CALLBACK add_as_writer(cl_event event, cl_int status, void *data)
{
    broken ? pthread_rwlock_rdlock(&shared) : pthread_rwlock_wrlock(&shared);
    total++; /* [readers] */
    pthread_rwlock_unlock(&shared);
}

static int readers(void)
{
    read_then(1, add_as_writer);
    int seen = 0;
    while (!seen) {
        pthread_rwlock_rdlock(&shared);
        seen = total;
        pthread_rwlock_unlock(&shared);
        usleep(10);
    }
    return seen;
}

static void CL_CALLBACK count_then_signal(cl_event event, cl_int status, void *data)
{
    arrived++;
    if (!broken) {
        pthread_mutex_lock(&lock);
        pthread_mutex_unlock(&lock);
    }
    pthread_cond_signal(&changed);
}

static int wake_up(void)
{
    read_then(1, count_then_signal);
    pthread_mutex_lock(&lock);
    while (!arrived)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    return chunks[0].values[0];
}

static void CL_CALLBACK signal_then_add(cl_event event, cl_int status, void *data)
{
    if (broken)
        pthread_cond_signal(&changed);
    pthread_mutex_lock(&lock);
    total++;
    pthread_mutex_unlock(&lock);
    if (!broken)
        pthread_cond_signal(&changed);
}

static int early_signal(void)
{
    read_then(1, signal_then_add);
    pthread_mutex_lock(&lock);
    while (!total)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    return total;
}

static atomic_int begun;

static void CL_CALLBACK begin_then_count(cl_event event, cl_int status, void *data)
{
    begun++;
    arrived++;
}

static int half_way(void)
{
    read_then(2, begin_then_count);
    int is_half_way = broken && begun > counted();
    wait_for(2);
    return is_half_way;
}

static void CL_CALLBACK release_buffer(cl_event event, cl_int status, void *data)
{
    clReleaseMemObject(buffer);
}

static int release(void)
{
    if (!broken)
        clRetainMemObject(buffer);
    read_then(1, release_buffer);
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, chunks[1].values, 0, NULL, NULL); /* [release] */
    clFinish(queue);
    return chunks[0].values[0];
}

static void CL_CALLBACK free_array(cl_mem memory, void *array)
{
    free(array);
}

static int destructor(void)
{
    int *array = calloc(COUNT, sizeof *array);
    cl_mem wrapped = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, array, NULL);
    if (!broken)
        clSetMemObjectDestructorCallback(wrapped, free_array, array);
    launch(wrapped, COUNT);
    clReleaseMemObject(wrapped);
    if (broken)
        free(array); /* [destructor] */
    return clFinish(queue);
}

static void CL_CALLBACK signal_deletion(cl_mem memory, void *event)
{
    clSetUserEventStatus(event, CL_COMPLETE);
}

static int deletion(void)
{
    int *array = calloc(COUNT, sizeof *array);
    cl_event gone = clCreateUserEvent(context, NULL);
    cl_mem wrapped = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, array, NULL);
    clSetMemObjectDestructorCallback(wrapped, signal_deletion, gone);
    launch(wrapped, COUNT);
    clFlush(queue);
    clReleaseMemObject(wrapped);
    if (!broken)
        clWaitForEvents(1, &gone);
    free(array); /* [deletion] */
    return 0;
}

static int unmap(void)
{
    int *array = calloc(COUNT, sizeof *array);
    cl_mem wrapped = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, array, NULL);
    launch(wrapped, COUNT);
    int *mapped = clEnqueueMapBuffer(queue, wrapped, CL_TRUE, CL_MAP_READ, 0, BYTES, 0, NULL, NULL, NULL);
    int first = mapped[0];
    clEnqueueUnmapMemObject(queue, wrapped, mapped, 0, NULL, NULL);
    if (!broken)
        clFinish(queue);
    clReleaseMemObject(wrapped);
    free(array); /* [unmap] */
    return first;
}

static int undefined(void)
{
    int *back = malloc(BYTES), copy[COUNT], sum = 0;
    cl_mem fresh = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    launch(fresh, COUNT / 2);
    clEnqueueReadBuffer(queue, fresh, CL_TRUE, 0, BYTES, back, 0, NULL, NULL);
    memcpy(copy, back, BYTES);
    for (int i = 0; i < COUNT; i++)
        copy[i] = back[i];
    for (int i = COUNT - 4; i < COUNT; i++) {
        back[i] = 0;
        sum += back[i];
    }
    for (int i = 0; i < COUNT / 2 + broken; i++)
        sum += back[i]; /* [undefined] */
    return sum + copy[0];
}

static void CL_CALLBACK raise_flag(cl_event event, cl_int status, void *flag)
{
    atomic_store((atomic_int *)flag, 1); /* [scope] */
}

static int scope(void)
{
    atomic_int done = 0;
    cl_event marker;
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker);
    clSetEventCallback(marker, CL_COMPLETE, raise_flag, &done);
    clFinish(queue);
    while (!broken && !atomic_load(&done)) {}
    return 1;
}

static int polls(void)
{
    cl_event reads[2];
    int seen[2] = {0}, left = 2, sum = 0;
    for (int i = 0; i < 2; i++)
        clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, chunks[i].values, 0, NULL, &reads[i]);
    clFlush(queue);
    while (left > 0) {
        for (int i = 0; i < 2; i++) {
            cl_int status;
            clGetEventInfo(reads[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
            if (seen[i] || status > (broken ? CL_RUNNING : CL_COMPLETE))
                continue;
            sum += chunks[i].values[0]; /* [polls] */
            seen[i] = 1;
            left--;
        }
        usleep(50);
    }
    return sum;
}

int main(int argc, char **argv)
{
    const char *source = "kernel void fill(global int *out) { out[get_global_id(0)] = 7; }";
    const char *names[] = {"user-events", "atomic", "mutex", "release", "destructor", "deletion", "unmap", "undefined", "polls", "scope", "wake-up", "registration", "readers", "batches", "first-count", "early-count", "early-signal", "half-way"};
    int (*cases[])(void) = {user_events, atomic_counter, mutex, release, destructor, deletion, unmap, undefined, polls, scope, wake_up, registration, readers, batches, first_count, early_count, early_signal, half_way};
    cl_device_id device;
    if (clGetDeviceIDs(NULL, strcmp(argv[1], "cpu") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1, &device, NULL))
        return 1;
    broken = argc > 2;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    fill = clCreateKernel(program, "fill", NULL);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    launch(buffer, COUNT);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(argv[1], names[i]) == 0)
            printf("%d", cases[i]());
    return 0;
}
