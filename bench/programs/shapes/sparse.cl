__kernel void sparse(__global const uint *starts, __global const uint *columns, __global const float *values,
                     __global const float *x, __global float *y, int n)
{
    int row = get_global_id(0);
    if (row >= n)
        return;
    float sum = 0.0f;
    for (uint k = starts[row]; k < starts[row + 1]; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}
