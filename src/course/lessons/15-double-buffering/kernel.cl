kernel void brighten(global int *pixels) {
  for (size_t i = 16 * get_global_id(0); i < 16 * (get_global_id(0) + 1); i++)
    pixels[i] = 2 * pixels[i] + 10;
}
