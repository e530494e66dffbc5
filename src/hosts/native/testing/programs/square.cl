kernel void square(global int *out)
{
    int i = get_global_id(0);
    out[i] = i * i;
}
