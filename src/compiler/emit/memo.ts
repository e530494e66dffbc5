// Emits a call whose results are remembered in a table of MEMOs.

import { LAUNCH, MEMO } from '../layout.ts';
import { type Expr, INPUT, type Register } from '../lower/ir.ts';
import { add, apply, bitsIn, field, load, long, not, ONE, op } from '../lower/operations.ts';
import type { Code } from './code.ts';

const SCATTER = long(0x9e37_79b9_7f4a_7c15n);

/** `table` is its offset in the workspace, and `call` sets `result`. */
export function emitRemembered(
  code: Code,
  table: number,
  args: Expr[],
  result: Register,
  call: () => void,
): void {
  // No argument may be computed after `result` is set, since it may read it.
  code.variable(bitsIn(args[0]), (first) =>
    code.variable(args.length > 1 ? bitsIn(args[1]) : long(0), (second) => {
      const hash = apply('mul', apply('xor', first, apply('rotl', second, 17)), SCATTER);
      const index = op('i32.wrap_i64', apply('shr_u', hash, 64 - MEMO.hashBits));
      const start = add(field(INPUT.launch, LAUNCH.workspace), table);
      code.variable(add(start, apply('mul', index, MEMO.size)), (memo) =>
        code.block((done) => {
          code.block((miss) => {
            code.branchIf(apply('ne', first, load('i64.load', memo, MEMO.first)), miss, true);
            code.branchIf(apply('ne', second, load('i64.load', memo, MEMO.second)), miss, true);
            code.branchIf(not(load('i32.load', memo, MEMO.isSet)), miss, true);
            code.set(result, load(`${result.type}.load`, memo, MEMO.result));
            code.branch(done);
          });
          call();
          code.store('i64.store', memo, MEMO.first, first);
          code.store('i64.store', memo, MEMO.second, second);
          code.store('i32.store', memo, MEMO.isSet, ONE);
          code.store(`${result.type}.store`, memo, MEMO.result, result);
        }),
      );
    }),
  );
}
