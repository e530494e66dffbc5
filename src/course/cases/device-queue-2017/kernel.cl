void shade(global const float *red, global const float *green,
           global const float *blue, global float *pixels) {
  size_t i = get_global_id(0);
  pixels[3 * i] = 0.5f * red[i];
  pixels[3 * i + 1] = 0.5f * green[i];
  pixels[3 * i + 2] = 0.5f * blue[i];
}

kernel void parent(global const float *red, global const float *green,
                   global const float *blue, global float *pixels) {
  size_t id = get_global_id(1) * get_global_size(0) + get_global_id(0);
  queue_t queue = get_default_queue();
  // With three arguments the offset comes first: one work-item, at id.
  ndrange_t range = ndrange_1D(id, 1, 1);
  void (^child)(void) = ^{ shade(red, green, blue, pixels); };

  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, range, child);
}
