#define COUNT 12

kernel void reverse(global const int *input, global int *output) {
  local int tile[COUNT];
  size_t me = get_local_id(0);
  if (me >= COUNT) return;

  tile[me] = input[me];
  barrier(CLK_GLOBAL_MEM_FENCE);
  output[me] = tile[COUNT - 1 - me];
}
