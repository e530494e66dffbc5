kernel void parent(global int *numbers) {
  void (^stir)(void) = ^{
    size_t i = get_global_id(0);
    for (int k = 0; k < 300; k++) numbers[i] = (3 * numbers[i] + 1) % 1009;
  };
  int status = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(256, 64), stir);
  if (status != CLK_SUCCESS) printf("the enqueue failed\n");
}
