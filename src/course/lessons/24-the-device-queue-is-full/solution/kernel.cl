kernel void spread(global const int *input, global int *output) {
  if (get_global_id(0) != 0) return;
  void (^child)(void) = ^{
    size_t i = get_global_id(0);
    output[i] = 2 * input[i] + 1;
  };
  ndrange_t range = ndrange_1D(get_global_size(0));
  int status = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, range, child);
  if (status != CLK_SUCCESS) printf("the enqueue failed\n");
}
