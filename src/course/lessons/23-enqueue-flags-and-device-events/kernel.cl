kernel void pipeline(global const int *input, global int *output) {
  output[get_global_id(0)] = input[get_global_id(0)];
  if (get_global_id(0) != 0) return;

  void (^square)(void) = ^{ output[get_global_id(0)] *= output[get_global_id(0)]; };
  void (^add)(void) = ^{
    for (int i = 0; i < 16; i++) output[16] += output[i];
  };
  queue_t queue = get_default_queue();
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(16), square);
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), add);
}
