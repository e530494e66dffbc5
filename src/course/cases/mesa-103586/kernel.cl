kernel void fill_volume(global int *volume) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  int side = get_global_size(0);
  volume[(z * side + y) * side + x] = 1 + x * x + y * y + z * z;
}
