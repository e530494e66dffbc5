kernel void differences(global int *squares, global int *output) {
  int i = get_global_id(0);
  squares[i] = (i + 1) * (i + 1);
  barrier(CLK_GLOBAL_MEM_FENCE);
  output[i] = squares[i] - (i > 0 ? squares[i - 1] : 0);
}
