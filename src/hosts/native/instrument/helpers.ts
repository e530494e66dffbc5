// The IR that every instrumented unit calls. Each check is a function that is always inlined, so that instrumenting
// never has to split a block.

import { MAY_READ, MAY_WRITE, PAGE_BITS, PASSED_STRUCTS, SHADOW_ADDRESS, STEPS_PER_TICK } from '../abi.ts';

/** A site of 0 stands for the user's call in progress: library code has no lines of its own. */
function check(name: string, level: number, hook: string): string {
  return `
define internal void @sp.${name}(ptr %pointer, i32 %size, i32 %kind, i32 %site) alwaysinline {
  %address = ptrtoint ptr %pointer to i32
  %page = lshr i32 %address, ${PAGE_BITS}
  %offset = add nuw i32 %page, ${SHADOW_ADDRESS}
  %cell = inttoptr i32 %offset to ptr
  %level = load i8, ptr %cell
  %watched = icmp ult i8 %level, ${level}
  br i1 %watched, label %ask, label %done
ask:
  %inLibrary = icmp eq i32 %site, 0
  %call = load i32, ptr @__sp_site
  %line = select i1 %inLibrary, i32 %call, i32 %site
  call void @__sp_${hook}(i32 %address, i32 %size, i32 %kind, i32 %line)
  br label %done
done:
  ret void
}`;
}

export const HELPERS = `
@__sp_site = external global i32
@__sp_fuel = external global i32
@__sp_serial = external global i32
@__sp_depth = external global i32
@__sp_following = external global i32
@__sp_passed = external global [${PASSED_STRUCTS} x ptr]

declare void @__sp_access(i32, i32, i32, i32) cold nounwind memory(inaccessiblemem: readwrite)
declare void @__sp_synchronize(i32, i32, i32, i32) cold
declare void @__sp_variable(ptr, i32, i32, i32, i32) cold nounwind memory(inaccessiblemem: readwrite)
declare i32 @__sp_carry(i32, i32, i32, i32) cold nounwind memory(inaccessiblemem: readwrite)
declare void @__sp_fence(i32)
declare void @__sp_tick(i32) cold
declare void @__sp_spin(i32)
declare void @__sp_touch(ptr, i32, i32, i32)
declare void @__sp_touch_string(ptr, i32, i32, i32)
declare void @__sp_touch_std_string(ptr, i32, i32, i32)
declare void @__sp_touch_stream(ptr, i32, i32, i32)
declare void @__sp_unexplained(ptr, i32, i32) cold
declare void @__sp_declare(ptr, i32, i32, i32)
declare void @__sp_restore(ptr, i32)
declare void @__sp_leave(i32, i32)
declare void @__sp_name(ptr, i32, i32, i32)
declare void @__sp_divided_by_zero(i32) cold noreturn
${check('read', MAY_READ, 'access')}
${check('write', MAY_WRITE, 'access')}
${check('synchronize', MAY_WRITE, 'synchronize')}

; These two cost a test until undefined bytes have reached the program, and the call's own variables.
define internal i32 @sp.carry(ptr %to, ptr %from, i32 %size, i32 %frame) alwaysinline {
entry:
  %following = load i32, ptr @__sp_following
  %off = icmp eq i32 %following, 0
  br i1 %off, label %done, label %ask
ask:
  %target = ptrtoint ptr %to to i32
  %source = ptrtoint ptr %from to i32
  %given = call i32 @__sp_carry(i32 %target, i32 %source, i32 %size, i32 %frame)
  br label %done
done:
  %result = phi i32 [ %frame, %entry ], [ %given, %ask ]
  ret i32 %result
}

define internal void @sp.variable(ptr %offset, i32 %size, i32 %kind, i32 %site, ptr %own) alwaysinline {
  %frame = load i32, ptr %own
  %none = icmp eq i32 %frame, 0
  br i1 %none, label %done, label %ask
ask:
  call void @__sp_variable(ptr %offset, i32 %size, i32 %kind, i32 %site, i32 %frame)
  br label %done
done:
  ret void
}

define internal void @sp.unexplained(ptr %instrumented, ptr %pointer, i32 %name, i32 %site) alwaysinline {
  %inLibrary = icmp eq ptr %instrumented, null
  br i1 %inLibrary, label %ask, label %done
ask:
  call void @__sp_unexplained(ptr %pointer, i32 %name, i32 %site)
  br label %done
done:
  ret void
}

define internal void @sp.burn(i32 %steps, i32 %site) alwaysinline {
  %before = load i32, ptr @__sp_fuel
  %after = add i32 %before, %steps
  store i32 %after, ptr @__sp_fuel
  %due = icmp uge i32 %after, ${STEPS_PER_TICK}
  br i1 %due, label %tick, label %done
tick:
  call void @__sp_tick(i32 %site)
  br label %done
done:
  ret void
}

; A function counts its loop steps in a register, and hands them over in batches and when it returns.
define internal void @sp.step(ptr %counter, i32 %site) alwaysinline {
  %before = load i32, ptr %counter
  %after = add i32 %before, 1
  store i32 %after, ptr %counter
  %due = icmp eq i32 %after, ${STEPS_PER_TICK}
  br i1 %due, label %tick, label %done
tick:
  store i32 0, ptr %counter
  %fuel = load i32, ptr @__sp_fuel
  %total = add i32 %fuel, ${STEPS_PER_TICK}
  store i32 %total, ptr @__sp_fuel
  call void @__sp_tick(i32 %site)
  br label %done
done:
  ret void
}

define internal void @sp.spin(i1 %again, i32 %site) alwaysinline {
  br i1 %again, label %spin, label %done
spin:
  call void @__sp_spin(i32 %site)
  br label %done
done:
  ret void
}

define internal void @sp.divide(i1 %byZero, i32 %site) alwaysinline {
  br i1 %byZero, label %crash, label %done
crash:
  call void @__sp_divided_by_zero(i32 %site)
  unreachable
done:
  ret void
}
`;
