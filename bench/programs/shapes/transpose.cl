__kernel void transpose(__global const uint *in, __global uint *out, int n)
{
    int col = get_global_id(0), row = get_global_id(1);
    if (col < n && row < n)
        out[col * n + row] = in[row * n + col];
}
