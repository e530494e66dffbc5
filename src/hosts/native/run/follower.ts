// Tells the runtime what the host does with bytes that came from a device undefined.
//
// A variable that lives in registers has no address. Instrumented code passes its offset in a make-believe frame
// instead, which is below FIRST_ADDRESS. A call gets such a frame, by number, when undefined bytes first reach it.

import { REGISTER_ADDRESS } from '../../../runtime/host.ts';
import { ACCESS_KINDS, FIRST_ADDRESS, PAGE_BITS, WIDEST_ACCESS } from '../abi.ts';
import type { Process } from './process.ts';

const READ = ACCESS_KINDS.indexOf('read');
const WRITE = ACCESS_KINDS.indexOf('write');
const FREE = ACCESS_KINDS.indexOf('free');

export class Follower {
  /** Undefined bytes have arrived. */
  isOn = false;
  private frames = 0;

  constructor(private readonly process: Process) {}

  turnOn(): void {
    this.isOn = true;
    this.process.setWord(this.process.addressOf('__sp_following'), 1);
  }

  followsPage(page: number): boolean {
    return (
      this.isOn && this.process.platform.definedness.isNear(page << PAGE_BITS, 2 ** PAGE_BITS + WIDEST_ACCESS)
    );
  }

  /** `kind` indexes ACCESS_KINDS. */
  access(address: number, size: number, kind: number, mark: number, frame: number = 0): void {
    if (!this.isOn) return;
    const { process } = this;
    const start = addressIn(frame, address);
    if (kind === READ) process.platform.definedness.use(start, size, process.site(mark));
    else if (kind === WRITE || kind === FREE) process.platform.definedness.define(start, size);
    if (kind === FREE && frame > 0) this.frames = frame - 1;
  }

  pass(address: number, size: number): void {
    if (this.isOn) this.process.platform.definedness.pass(address, size, this.process.site());
  }

  /** Returns the caller's frame, which this may have given it. */
  copy(to: number, from: number, size: number, frame: number): number {
    const own = frame || this.frames + 1;
    const carried = this.process.platform.definedness.copy(addressIn(own, to), addressIn(own, from), size);
    return frame === 0 && carried && to < FIRST_ADDRESS ? ++this.frames : frame;
  }
}

function addressIn(frame: number, address: number): number {
  return address < FIRST_ADDRESS ? REGISTER_ADDRESS + frame * FIRST_ADDRESS + address : address;
}
