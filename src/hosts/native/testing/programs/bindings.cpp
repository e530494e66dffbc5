// The first argument picks what to do. A trailing comment in brackets names a line for the tests.
#define __CL_ENABLE_EXCEPTIONS
#include <CL/cl.hpp>
#include <chrono>
#include <condition_variable>
#include <fstream>
#include <iostream>
#include <numeric>
#include <thread>

struct Mailbox {
    std::mutex lock;
    std::condition_variable filled;
    std::vector<int> letters;
};

static void CL_CALLBACK post(cl_event, cl_int, void *data)
{
    Mailbox &box = *static_cast<Mailbox *>(data);
    std::cout << std::flush << "";
    std::lock_guard<std::mutex> guard(box.lock);
    box.letters.push_back(7);
    box.filled.notify_one();
}

struct Empty { Empty() {} ~Empty() {} };
struct Counter { int i; };

// None of these loops writes to a plain variable, and all of them end.
static Counter quiet_loops(int n)
{
    Empty many[5];
    Counter counter;
    for (counter.i = 0; counter.i < 5; counter.i++) {}
    for (Empty &each : many) (void)each;
    int retval = 0;
    while (retval < 5) retval++;
again:
    if (n == 0) goto change;
back:
    if (n < 5) goto again;
    if (n == 5) return counter;
change:
    n += 5;
    goto back;
}

int main(int, char **argv)
{
    const std::string mode = argv[1] ? argv[1] : "";
    std::ifstream file("square.cl");
    cl::Context context(CL_DEVICE_TYPE_DEFAULT);
    cl::CommandQueue queue(context);
    cl::Program program(context, std::string(std::istreambuf_iterator<char>(file), {}), true);
    std::vector<int> squares(8);
    cl::Buffer output;
    output = cl::Buffer(context, CL_MEM_READ_WRITE, sizeof(int) * squares.size());
    cl::make_kernel<cl::Buffer> square(program, "square");
    cl::Event squared = square(cl::EnqueueArgs(queue, cl::NDRange(8)), output); // [launch]
    cl::Event copied;
    queue.enqueueReadBuffer(output, CL_FALSE, 0, 32, squares.data(), nullptr, &copied); // [read]
    if (mode != "race") copied.wait();
    std::cout << std::accumulate(squares.begin(), squares.end(), 0) << std::endl; // [race]
    queue.finish();

    try {
        if (mode == "cl-error") cl::Kernel(program, "cube"); // [cl-error]
        if (mode == "throw") throw std::runtime_error("no luck"); // [throw]
        if (mode == "text") throw "plain text"; // [text]
        if (mode == "at") return squares.at(8); // [at]
        if (mode == "stoi") return std::stoi("seven"); // [stoi]
    } catch (...) {
        return 1;
    }
    if (mode == "quiet") return quiet_loops(0).i;
    if (mode == "thread") std::thread([] {}).join(); // [thread]
    if (mode == "chrono") {
        auto start = std::chrono::steady_clock::now();
        std::this_thread::sleep_for(std::chrono::minutes(5));
        std::cout << std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - start).count();
    }
    if (mode == "mailbox" || mode == "peek") {
        static Mailbox box;
        cl::Event marker;
        queue.enqueueMarkerWithWaitList(nullptr, &marker);
        marker.setCallback(CL_COMPLETE, post, &box);
        queue.flush();
        if (mode == "peek") while (box.letters.empty()) {}
        std::unique_lock<std::mutex> guard(box.lock);
        box.filled.wait(guard, [] { return !box.letters.empty(); });
        std::cout << box.letters[0];
    }
}
