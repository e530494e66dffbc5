constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void sample(read_only image2d_t image, global uint *checksum) {
  uint4 texel = read_imageui(image, nearest, (int2)(1, 1));
  *checksum = *checksum * 31 + texel.x;
}
