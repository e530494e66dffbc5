// The first argument picks a use of libc or libc++, the second what it meets. A comment in brackets names a line.
#include <CL/cl.h>
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdarg>
#include <cstring>
#include <future>
#include <iostream>
#include <mutex>
#include <sstream>
#include <string>
#include <unistd.h>

#define IS(name) (strcmp(mode, name) == 0)
extern "C" void swab(const void *from, void *to, ssize_t size);
extern "C" void elsewhere(char *bytes);

static const char *mode;
static std::string text(32, '1');
static std::ostringstream journal;
static std::atomic<bool> done;
static size_t (*measure)(const char *) = strlen;

static void say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vprintf(format, args); // [vprintf]
    va_end(args);
}

static int shared_constant()
{
    static std::once_flag flag;
    static int value;
    std::call_once(flag, [] { value = 7; });
    return value;
}

static void use()
{
    char *bytes = &text[0], own[32];
    std::istringstream input("2 words");
    if (IS("substr")) text.substr(16, 4); // [substr]
    if (IS("assign")) text = "another text of about that size"; // [assign]
    if (IS("prepend")) "a" + text; // [prepend]
    if (IS("find")) text.find('x'); // [find]
    if (IS("stod")) std::stod(text); // [stod]
    if (IS("print")) std::cout << text; // [print]
    if (IS("extract")) input >> *(double *)(bytes + 12); // [extract]
    if (IS("character")) input >> bytes[16]; // [character]
    if (IS("getline")) input.getline(bytes + 12, 16); // [getline]
    if (IS("sgetn")) input.rdbuf()->sgetn(bytes + 12, 7); // [sgetn]
    if (IS("sort")) std::sort((int *)bytes, (int *)bytes + 8); // [sort]
    if (IS("modf")) modf(1.5, (double *)(bytes + 12)); // [modf]
    if (IS("vprintf")) say("%lld %f %.*s %s", 1ll, 2.0, 4, bytes, bytes);
    if (IS("journal")) journal << 1; // [journal]
    if (IS("swab")) swab(bytes, own, 32); // [swab]
    if (IS("strlen")) measure(bytes); // [strlen]
    if (IS("elsewhere")) elsewhere(bytes);
    if (IS("once")) std::cout << shared_constant();
    if (IS("promise")) {
        std::promise<int> promise;
        promise.set_value(1);
        std::cout << promise.get_future().get();
    }
    if (IS("print-number")) std::cout << "a" + std::to_string(0.5) + " " << 0.5 << std::endl;
    if (IS("beside")) {
        say("%.*s%.16s", 16, bytes, bytes);
        std::cout << text.substr(0, 16) << strtol("1", nullptr, 10) << time(nullptr) / INT64_MAX << std::endl;
        swab("ab", own, 2);
    }
}

static void CL_CALLBACK finished(cl_event, cl_int, void *)
{
    text[16] = '2', journal << 2;
    std::cout << std::to_string(0.5) + "\n";
    if (IS("once")) std::cout << shared_constant();
    done = true;
}

int main(int, char **argv)
{
    mode = argv[1];
    const std::string meets = argv[2];
    cl_device_id device;
    cl_event marker;
    clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_DEFAULT, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16, &text[16], nullptr);
    clEnqueueReadBuffer(queue, buffer, meets != "transfer", 0, 16, &text[16], 0, nullptr, &marker);
    if (meets == "callback") clSetEventCallback(marker, CL_COMPLETE, finished, nullptr);
    use();
    clFinish(queue);
    while (meets == "callback" && !done) usleep(1);
}
