ulong scramble(ulong x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9UL;
    x = rotate(x, 17UL) + mul_hi(x, 0x94d049bb133111ebUL);
    return x ^ (x % 1000003UL);
}

__kernel void hash(__global ulong *out, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    ulong x = i + 1;
    for (int round = 0; round < 32; round++)
        x = scramble(x + round);
    out[i] = x;
}
