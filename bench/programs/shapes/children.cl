__kernel void children(__global uint *counts)
{
    __global uint *own = counts + 4 * get_global_id(0);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4), ^{
        own[get_global_id(0)] += 1;
    });
}
