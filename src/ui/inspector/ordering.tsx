// What OpenCL orders with the selected command. It is also the key to the timeline's shades.

import { useMemo, type ReactNode } from 'react';
import { rowsWhere } from '../../trace/query/rows.ts';
import { formatCount } from '../../trace/query/units.ts';
import { SWATCH } from '../timeline/draw/legend-entries.ts';
import { shadeBehind } from '../timeline/draw/shades.ts';
import { Swatch } from '../timeline/legend.tsx';
import { SHADE_MEANINGS, shadingOf } from '../timeline/model/shading.ts';
import { CommandLink, Fact, Some, type DetailsProps } from './parts.tsx';

const WHOLE_SWATCH = { x0: 0, x1: SWATCH.width, y: SWATCH.height / 2, height: SWATCH.height };

export function Ordering({ trace, row }: DetailsProps): ReactNode {
  const groups = useMemo(() => {
    const shading = shadingOf(trace, row);
    return (['before', 'after', 'unordered'] as const).map((shade) => ({
      shade,
      commands: rowsWhere(trace.commands.length, (other) => shading(other) === shade),
    }));
  }, [trace, row]);
  const unordered = groups[2].commands;
  return (
    <>
      <Fact name="Promised">
        <span className="shades">
          {groups.map(({ shade, commands }) => (
            <span key={shade} title={SHADE_MEANINGS[shade]}>
              <Swatch draw={(pen) => shadeBehind(pen, shade, WHOLE_SWATCH)} />
              {formatCount(commands.length)} {shade}
            </span>
          ))}
        </span>
      </Fact>
      <Fact name="Unordered">
        {unordered.length > 0 && (
          <Some items={unordered}>{(other) => <CommandLink trace={trace} row={other} />}</Some>
        )}
      </Fact>
    </>
  );
}
