kernel void square(global int *numbers) {
  size_t i = get_global_id(0);
  // By repeated addition, so that it takes long enough to see.
  int sum = 0;
  for (int k = 0; k < numbers[i]; k++) sum += numbers[i];
  numbers[i] = sum;
}
