kernel void total(global const int *input, global int *output) {
  volatile local int tile[32];
  size_t me = get_local_id(0);
  tile[me] = input[me];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (size_t stride = 16; stride > 0; stride /= 2) {
    if (me < stride) tile[me] += tile[me + stride];
  }
  if (me == 0) *output = tile[0];
}
