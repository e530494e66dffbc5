// All that the timeline needs in order to draw. Each call is one SVG element, so an export can implement it too.

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Paint {
  fill?: string;
  stroke?: string;
  /** Of the stroke; 1 unless given. */
  thickness?: number;
  dash?: number[];
  opacity?: number;
}

export interface Font {
  size: number;
  weight: number;
}

export interface Surface {
  rect(x: number, y: number, width: number, height: number, fill: string, opacity?: number): void;
  /** `data` is SVG path data. */
  path(data: string, paint: Paint): void;
  /** From `x` to the right, centred on `y`. */
  text(text: string, x: number, y: number, font: Font, colour: string): void;
  measure(text: string, font: Font): number;
  clip(box: Box, draw: () => void): void;
  /** Draws with the origin moved. */
  move(x: number, y: number, draw: () => void): void;
}
