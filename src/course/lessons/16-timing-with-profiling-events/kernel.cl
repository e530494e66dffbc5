kernel void stir(global int *numbers) {
  int value = numbers[get_global_id(0)];
  for (int k = 0; k < 900; k++) value = (3 * value + 1) % 1009;
  numbers[get_global_id(0)] = value;
}
