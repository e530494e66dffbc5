__kernel void bitonic(__global uint *keys, int block, int distance)
{
    int i = get_global_id(0), partner = i ^ distance;
    if (partner < i)
        return;
    uint a = keys[i], b = keys[partner];
    if ((a > b) == ((i & block) == 0)) {
        keys[i] = b;
        keys[partner] = a;
    }
}
