kernel void square(global int *squares) {
  int i = get_global_id(0);
  squares[i] = (i + 1) * (i + 1);
}

kernel void differences(global const int *squares, global int *output) {
  int i = get_global_id(0);
  output[i] = squares[i] - (i > 0 ? squares[i - 1] : 0);
}
