// Follows integers through a kernel as sums, to tell where each access goes and which work-items make it.

import { addTo } from '../../trace/multimap.ts';
import type { KernelTables, Region } from '../kernel.ts';
import { type Clause, type KernelPatterns, type Outcome, type Pattern, TERM } from '../patterns.ts';
import { always, both, type Cases, casesOf, combined, isUniform, plus, term, truthOf } from './affine.ts';
import { findAlike } from './alike.ts';
import { flood, liveness } from './flow.ts';
import type { Block, Expr, Register, Statement } from './ir.ts';
import { apply, known, ZERO } from './operations.ts';
import { type NestedLoop, type Path, type Paths, pathsIn, type Turn } from './paths.ts';
import { definitionsIn } from './simplify.ts';

type Registers = Map<Register, Cases>;

const MOST_BLOCKS = 1000;
const MOST_CLAUSES = 32;
const MOST_TESTS = 32;
const MOST_PATTERNS = 256;

const unknown = (): Clause[] => [[{ test: { relation: 'unknown' }, holds: true }]];

/** `blocks` are in reverse postorder, and their loops are not yet instrumented. */
export function findPatterns(blocks: Block[], { objects, foreign }: KernelTables): KernelPatterns {
  const paths = blocks.length <= MOST_BLOCKS ? pathsIn(blocks) : null;
  const walk = paths && new Walk(blocks, paths);
  const buffers = objects.flatMap((object) => {
    const { region } = object;
    if (region.kind !== 'global' || region === foreign || !region.accesses.length) return [];
    if (objects.some((other) => other !== object && other.region === region)) return [];
    const found = walk && !region.atomics && !walk.unfollowed.has(region) ? walk.patterns.get(region)! : null;
    const reads = region.accesses.some(({ kind }) => kind !== 'write');
    return [{ object, reads, patterns: found && found.length <= MOST_PATTERNS ? found : null }];
  });
  return {
    buffers,
    counters: walk?.counters ?? [],
    alike: walk ? findAlike(blocks, paths, walk.decisions) : [],
  };
}

class Walk {
  readonly patterns = new Map<Region, Pattern[]>();
  readonly unfollowed = new Set<Region>();
  readonly counters: (Outcome | null)[] = [];
  /** Whether each branch takes its first target. */
  readonly decisions = new Map<Block, Cases>();
  private readonly atEnd = new Map<Block, Registers>();
  private readonly clauses = new Map<Turn, Clause[]>();
  /** By the header of a loop that has a counter's test. */
  private readonly goesOn = new Map<Block, Outcome>();

  constructor(
    blocks: Block[],
    private readonly paths: Paths,
  ) {
    const { liveIn } = liveness(blocks);
    for (const block of blocks) {
      const registers = this.merge(block, liveIn.get(block)!);
      const loop = paths.loopsAt.get(block)!.at(-1);
      if (loop?.header === block) this.enter(loop, registers);
      for (const statement of block.statements) this.follow(statement, block, registers);
      if (block.exit.kind === 'branch')
        this.decisions.set(block, truthOf(casesOf(block.exit.args[0], registers)));
      if (loop?.header === block) this.count(loop);
      this.atEnd.set(block, registers);
    }
  }

  private merge(block: Block, live: Set<Register>): Registers {
    const { arrivals, loopsAt } = this.paths;
    const edges = (arrivals.get(block) ?? []).map(({ from, path }) => {
      const left = loopsAt.get(from)!.find(({ body }) => !body.has(block));
      // The loop's counter means nothing outside it.
      return { path, registers: this.atEnd.get(from)!, changed: left && definitionsIn(left.body) };
    });
    const merged: Registers = new Map();
    for (const register of edges.length ? live : []) {
      const values = edges.map(({ registers, changed }) =>
        changed?.has(register) ? undefined : registers.get(register),
      );
      if (values.includes(undefined)) continue;
      if (values.every((value) => value === values[0])) merged.set(register, values[0]);
      else {
        const cases = edges.flatMap(({ path }, i) => this.along(path, values[i])!);
        if (cases.length <= MOST_CLAUSES) merged.set(register, cases);
      }
    }
    return merged;
  }

  /** Of the registers that a loop sets, keeps those that take one step of the same size in each round. */
  private enter(loop: NestedLoop, registers: Registers): void {
    const counter = TERM.counter + this.counters.push(null) - 1;
    const definitions = definitionsIn(loop.body);
    const before = new Map(registers);
    for (const register of definitions.keys()) registers.delete(register);
    const steady = new Map(registers);
    for (const [register, [only, ...others]] of definitions) {
      const step = before.has(register) && !others.length && stepOf(only, register);
      const cases = step && this.runsOnce(only, loop) ? casesOf(step, steady) : undefined;
      if (cases?.length !== 1 || !isUniform(cases[0].sum)) continue;
      registers.set(register, combined([before.get(register), always(term(counter, cases[0].sum[0]))], plus));
    }
  }

  private runsOnce(statement: Statement, loop: NestedLoop): boolean {
    const { header, latches, body } = loop;
    const home = [...body].find(({ statements }) => statements.includes(statement))!;
    const without = flood([header], (block) =>
      block === home ? [] : block.exit.targets.filter((next) => body.has(next)),
    );
    return (
      this.paths.loopsAt.get(home)!.at(-1) === loop &&
      latches.every((latch) => latch === home || !without.has(latch))
    );
  }

  private count({ header, body, exits }: NestedLoop): void {
    if (exits.length !== 1 || exits[0] !== header) return;
    const staying = taking(this.decisions.get(header), body.has(header.exit.targets[0]) ? 0 : 1);
    if (staying?.length !== 1 || staying[0].length !== 1) return;
    const [[goesOn]] = staying;
    this.counters[this.counters.length - 1] = goesOn;
    this.goesOn.set(header, goesOn);
  }

  private follow(statement: Statement, block: Block, registers: Registers): void {
    const { args, results } = statement;
    if (statement.kind === 'reach') this.unfollowed.add(statement.site.region);
    if (statement.kind === 'locate' && statement.site.region.kind === 'global') {
      const { site } = statement;
      const offsets = args[0].kind === 'object' ? casesOf(args[1], registers) : undefined;
      const cases = this.along(this.paths.to.get(block)!, offsets);
      if (!cases?.length) this.unfollowed.add(site.region);
      for (const each of cases ?? []) addTo(this.patterns, site.region, { ...each, site });
    }
    const value = statement.kind === 'set' && results[0].role === 'value' && casesOf(args[0], registers);
    for (const result of results) registers.delete(result);
    if (value) registers.set(results[0], value);
  }

  private along(path: Path, cases: Cases): Cases {
    const clauses = cases ? this.clausesOf(path) : [];
    return cases?.flatMap(({ when, sum }) =>
      clauses.flatMap((clause) => both(clause, when)).map((all) => ({ when: all, sum })),
    );
  }

  private clausesOf(path: Path): Clause[] {
    const clauses = path.flatMap((turn) => {
      if (!this.clauses.has(turn)) this.clauses.set(turn, this.clausesAt(turn));
      return this.clauses.get(turn)!;
    });
    const isSimple = clauses.length <= MOST_CLAUSES && clauses.every(({ length }) => length <= MOST_TESTS);
    return isSimple ? clauses : unknown();
  }

  private clausesAt({ choice, outcome }: Turn): Clause[] {
    if (choice.kind === 'start') return [[]];
    const then = (path: Path, further: Clause[]): Clause[] =>
      this.clausesOf(path).flatMap((clause) => further.flatMap((each) => both(clause, each)));
    if (choice.kind !== 'branch') return then(choice.after, unknown());
    const goesOn = this.goesOn.get(choice.block);
    // The test itself tells which rounds there are.
    if (goesOn) return then(choice.after[0].choice.after, [[goesOn]]);
    return then(choice.after, taking(this.decisions.get(choice.block), outcome) ?? unknown());
  }
}

/** When a branch takes its first or second target. */
function taking(decision: Cases, target: number): Clause[] | undefined {
  return decision?.filter(({ sum }) => known(sum[0]) !== target).map(({ when }) => when);
}

function stepOf({ kind, args: [value] }: Statement, register: Register): Expr | null {
  if (kind !== 'set' || value.kind !== 'operation' || value.args[0] !== register) return null;
  if (value.name === 'i32.sub') return apply('sub', ZERO, value.args[1]);
  return value.name === 'i32.add' ? value.args[1] : null;
}
