// Squares by repeated addition, so that it takes a while.
kernel void square(global int *numbers) {
  size_t i = get_global_id(0);
  int n = numbers[i];
  int sum = 0;
  for (int k = 0; k < n; k++) sum += n;
  numbers[i] = sum;
}
