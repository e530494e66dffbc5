__kernel void relay(__global uint *baton)
{
    baton[get_global_id(0)] = baton[get_global_id(0)] * 33u + 1u;
}
