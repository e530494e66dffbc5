kernel void spread(global const int *input, global int *output) {
  size_t i = get_global_id(0);
  void (^child)(void) = ^{ output[i] = 2 * input[i] + 1; };
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), child);
}
