import type { Box, Font, Paint, Surface } from './surface.ts';
import { textWidth } from './text-width.ts';

/** Sizes a canvas for its screen and clears it. One unit of the surface is `scale` CSS pixels. */
export function canvasSurface(
  canvas: HTMLCanvasElement,
  size: { width: number; height: number },
  fontFamily: string,
  scale = 1,
): Surface {
  const [width, height] = [size.width, size.height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return new CanvasSurface(canvas.getContext('2d')!, fontFamily, devicePixelRatio * scale);
}

class CanvasSurface implements Surface {
  /** Setting a context's style parses it, even when it has not changed. */
  private fill = '';
  private font: Font | null = null;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly fontFamily: string,
    private readonly ratio: number,
  ) {
    context.reset();
    context.scale(ratio, ratio);
    context.textBaseline = 'alphabetic';
    context.lineJoin = 'round';
  }

  rect(x: number, y: number, width: number, height: number, fill: string, opacity = 1): void {
    const [left, top] = [this.snap(x), this.snap(y)];
    const least = 1 / this.ratio;
    this.useFill(fill, opacity);
    this.context.fillRect(
      left,
      top,
      Math.max(least, this.snap(x + width) - left),
      Math.max(least, this.snap(y + height) - top),
    );
  }

  path(data: string, { fill, stroke, thickness = 1, dash = [], opacity = 1 }: Paint): void {
    const { context } = this;
    const path = new Path2D(data);
    this.useFill(fill ?? this.fill, opacity);
    if (fill) context.fill(path);
    if (!stroke) return;
    context.strokeStyle = stroke;
    context.lineWidth = thickness;
    context.setLineDash(dash);
    context.stroke(path);
  }

  text(text: string, x: number, y: number, font: Font, colour: string): void {
    this.useFont(font);
    this.useFill(colour, 1);
    // Browsers disagree on where `middle` is; half the height of a capital is the same in all.
    this.context.fillText(text, x, this.snap(y + font.size * 0.36));
  }

  measure(text: string, font: Font): number {
    return textWidth(text, font, this.fontFamily);
  }

  clip({ x, y, width, height }: Box, draw: () => void): void {
    this.restoring(() => {
      this.context.beginPath();
      this.context.rect(this.snap(x), this.snap(y), this.snap(width), this.snap(height));
      this.context.clip();
      draw();
    });
  }

  move(x: number, y: number, draw: () => void): void {
    this.restoring(() => {
      this.context.translate(this.snap(x), this.snap(y));
      draw();
    });
  }

  private restoring(draw: () => void): void {
    const { fill, font } = this;
    this.context.save();
    draw();
    this.context.restore();
    Object.assign(this, { fill, font });
  }

  private useFill(fill: string, opacity: number): void {
    if (fill !== this.fill) this.context.fillStyle = this.fill = fill;
    this.context.globalAlpha = opacity;
  }

  private useFont(font: Font): void {
    if (font !== this.font) this.context.font = `${font.weight} ${font.size}px ${this.fontFamily}`;
    this.font = font;
  }

  /** Edges on device pixels stay sharp. */
  private snap(length: number): number {
    return Math.round(length * this.ratio) / this.ratio;
  }
}
