__kernel void grey(__global const uchar *rgb, __global uchar *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = convert_uchar_sat((77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 39 * rgb[3 * i + 2]) >> 8);
}
