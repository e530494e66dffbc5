// A task graph: say what each task reads and writes, and it works out what must wait.
//
//   const graph = new TaskGraph(context, device);
//   graph.add({ reads: [a], writes: [b] }, (queue, waitList) =>
//     clEnqueueNDRangeKernel(queue, blur, null, [n], null, waitList));
//   graph.finish();
//
// The result is the same as running the tasks one by one, in the order they were added.

/** Buffers, host arrays or anything else that tasks share. Two views of the same bytes must be named by one object. */
export interface Uses {
  reads?: object[];
  writes?: object[];
}

interface Task {
  event: cl_event;
  /** Every task that this one is sure to follow. */
  follows: Set<Task>;
}

interface History {
  writer?: Task;
  /** Those since the writer. */
  readers: Task[];
}

export class TaskGraph {
  readonly queue: cl_command_queue;
  readonly outOfOrder: boolean;
  private readonly histories = new Map<object, History>();

  constructor(context: cl_context, device: cl_device_id) {
    const offered = clGetDeviceInfo(device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES);
    const properties = Number(offered) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    this.outOfOrder = properties !== 0;
    this.queue = clCreateCommandQueue(context, device, properties);
  }

  /** `enqueue` makes one command with the given queue and wait list, and returns its event. */
  add(
    { reads = [], writes = [] }: Uses,
    enqueue: (queue: cl_command_queue, waitList: cl_event[]) => cl_event,
  ): cl_event {
    // An in-order queue needs no events.
    if (!this.outOfOrder) return enqueue(this.queue, []);

    // A read follows the last write. A write follows the reads since then too.
    const needed = new Set<Task>();
    for (const { writer } of [...reads, ...writes].map((data) => this.historyOf(data)))
      if (writer) needed.add(writer);
    for (const data of writes) for (const reader of this.historyOf(data).readers) needed.add(reader);

    // The fewest events: leave out each task that another in the list follows already.
    const implied = new Set([...needed].flatMap((task) => [...task.follows]));
    const waitList = [...needed].filter((task) => !implied.has(task)).map((task) => task.event);
    const task = { event: enqueue(this.queue, waitList), follows: new Set([...needed, ...implied]) };

    for (const data of reads) this.historyOf(data).readers.push(task);
    for (const data of writes) this.histories.set(data, { writer: task, readers: [] });
    return task.event;
  }

  /** Waits for every task. The graph can then be used again. */
  finish(): void {
    clFinish(this.queue);
    this.histories.clear();
  }

  private historyOf(data: object): History {
    if (!this.histories.has(data)) this.histories.set(data, { readers: [] });
    return this.histories.get(data)!;
  }
}
