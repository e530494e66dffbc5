kernel void sum(global const int *input, global int *partial,
                global atomic_int *tickets, global int *total) {
  size_t group = get_group_id(0);
  int mine = 0;
  for (int i = 0; i < 16; i++) mine += input[16 * group + i];
  partial[group] = mine;

  int ticket = atomic_fetch_add_explicit(tickets, 1, memory_order_acq_rel, memory_scope_device);
  if (ticket == 2) *total = partial[0] + partial[1] + partial[2];
}
