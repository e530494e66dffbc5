// Runs the kernel `test` of the program on standard input on PoCL, and writes its buffer to standard output.
// Usage: pocl WORK_ITEMS GROUP_SIZE BUFFER_BYTES [time]
// With `time`, it prints the least processor time of five launches, in milliseconds, instead.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void check(cl_int status, const char *what) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with %d\n", what, status);
  exit(1);
}

static cl_device_id find_pocl(void) {
  cl_platform_id platforms[16];
  cl_uint count;
  check(clGetPlatformIDs(16, platforms, &count), "clGetPlatformIDs");
  for (cl_uint i = 0; i < count && i < 16; i++) {
    char name[256];
    cl_device_id device;
    check(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL), "clGetPlatformInfo");
    if (strcmp(name, "Portable Computing Language") != 0) continue;
    check(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
    return device;
  }
  fputs("PoCL is not installed\n", stderr);
  exit(1);
}

int main(int argc, char **argv) {
  if (argc < 4) return 2;
  size_t global = atol(argv[1]), local = atol(argv[2]), size = atol(argv[3]), capacity = 0;
  char *source = NULL, *bytes = calloc(size, 1);
  if (getdelim(&source, &capacity, 0, stdin) < 0) return 2;

  cl_int status;
  cl_device_id device = find_pocl();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  cl_program program = clCreateProgramWithSource(context, 1, (const char **)&source, NULL, &status);
  if (clBuildProgram(program, 1, &device, "-w -cl-fp32-correctly-rounded-divide-sqrt", NULL, NULL) != CL_SUCCESS) {
    static char log[1 << 20];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fputs(log, stderr);
    return 1;
  }
  cl_kernel kernel = clCreateKernel(program, "test", &status);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, bytes, &status);
  check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "clSetKernelArg");
  double least = 1e9;
  for (int run = 0; run < (argc > 4 ? 5 : 1); run++) {
    clock_t start = clock();
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), "the launch");
    check(clFinish(queue), "clFinish");
    double milliseconds = (clock() - start) * 1e3 / CLOCKS_PER_SEC;
    if (milliseconds < least) least = milliseconds;
  }
  if (argc > 4) return printf("%f", least) < 0;
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL), "the read");
  return fwrite(bytes, 1, size, stdout) != size;
}
