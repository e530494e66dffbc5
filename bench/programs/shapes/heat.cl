__kernel void heat(__global const float *now, __global float *next, int n)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        next[i] = 0.2f * (now[i] + now[i - 1] + now[i + 1] + now[i - n] + now[i + n]);
}
