__kernel void pi(int each, __local float *partial, __global float *sums)
{
    int lid = get_local_id(0), first = get_global_id(0) * each;
    float width = 1.0f / (each * get_global_size(0)), sum = 0.0f;
    for (int i = first; i < first + each; i++) {
        float x = (i + 0.5f) * width;
        sum += 4.0f / (1.0f + x * x);
    }
    partial[lid] = sum / each;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid == 0) {
        float total = 0.0f;
        for (int i = 0; i < get_local_size(0); i++)
            total += partial[i];
        sums[get_group_id(0)] = total / get_local_size(0);
    }
}
