kernel void produce(global int *numbers) { numbers[get_global_id(0)] = get_global_id(0) + 1; }

kernel void square(global int *numbers) {
  size_t i = get_global_id(0);
  numbers[i] = numbers[i] * numbers[i];
}
