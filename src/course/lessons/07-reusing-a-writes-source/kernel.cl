kernel void add(global int *total, global const int *batch) {
  size_t i = get_global_id(0);
  total[i] += batch[i];
}
