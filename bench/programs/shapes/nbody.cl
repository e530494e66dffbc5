__kernel void nbody(__global const float4 *before, __global float4 *after, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float4 own = before[i];
    float4 pull = 0.0f;
    for (int j = 0; j < n; j++) {
        float4 other = before[j];
        float4 d = other - own;
        d.w = 0.0f;
        float inverse = rsqrt(dot(d, d) + 0.01f);
        pull += d * (other.w * inverse * inverse * inverse);
    }
    after[i] = own + pull / n;
}
