#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

__kernel void mandelbrot(__global int *out, int n)
{
    int col = get_global_id(0), row = get_global_id(1);
    if (col >= n || row >= n)
        return;
    double cx = 3.0 * col / n - 2.0, cy = 3.0 * row / n - 1.5, x = 0, y = 0;
    int steps = 0;
    while (steps < 100 && x * x + y * y <= 4.0) {
        double next = x * x - y * y + cx;
        y = 2.0 * x * y + cy;
        x = next;
        steps++;
    }
    out[row * n + col] = steps;
}
