kernel void brighten(global int16 *pixels) {
  size_t i = get_global_id(0);
  pixels[i] = 2 * pixels[i] + 10;
}
