#define BLOCK 64

// Each work-item takes one block of the values.
kernel void scan_blocks(global int *values, global int *totals) {
  size_t block = get_global_id(0);
  int sum = 0;
  for (size_t i = block * BLOCK; i < (block + 1) * BLOCK; i++)
    values[i] = sum += values[i];
  totals[block] = sum;
}

kernel void add_totals(global int *values, global const int *totals) {
  size_t i = get_global_id(0);
  for (size_t block = 0; block < i / BLOCK; block++)
    values[i] += totals[block];
}

kernel void sum_blocks(global const int *values, global int *sums) {
  size_t block = get_global_id(0);
  int sum = 0;
  for (size_t i = block * BLOCK; i < (block + 1) * BLOCK; i++)
    sum += values[i];
  sums[block] = sum;
}

kernel void sum_sums(global const int *sums, global int *result, int count) {
  int sum = 0;
  for (int block = 0; block < count; block++) sum += sums[block];
  *result = sum;
}
