kernel void advance(global int *numbers, int step) {
  size_t i = get_global_id(0);
  for (int k = 0; k < 12; k++) numbers[i] = (3 * numbers[i] + step) % 1009;
}
