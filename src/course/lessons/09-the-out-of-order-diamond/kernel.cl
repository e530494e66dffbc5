int stir(int value, int factor) {
  for (int k = 0; k < 800; k++) value = (factor * value + 1) % 1009;
  return value;
}

kernel void seed(global int *a) { a[get_global_id(0)] = get_global_id(0) + 1; }

kernel void left(global const int *a, global int *b) {
  b[get_global_id(0)] = stir(a[get_global_id(0)], 3);
}

kernel void right(global const int *a, global int *c) {
  c[get_global_id(0)] = stir(a[get_global_id(0)], 5);
}

kernel void join(global const int *b, global int *c) { c[get_global_id(0)] += b[get_global_id(0)]; }
