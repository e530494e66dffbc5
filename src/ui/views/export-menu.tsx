import { Download, FileArchive, FileJson, Image, PenTool } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../controls/icon-button.tsx';
import { Menu, MenuGroup, MenuItem } from '../controls/menu.tsx';
import { notifyError } from '../notices.tsx';
import { download, downloadZip } from '../workspace/transfer.ts';

async function exportAs(format: 'svg' | 'png' | 'json'): Promise<void> {
  try {
    const { EXPORTERS } = await import('./export.ts');
    download(await EXPORTERS[format](), format);
  } catch (error) {
    notifyError(error);
  }
}

export function ExportMenu(): ReactNode {
  const trigger = (
    <IconButton label="Export">
      <Download />
    </IconButton>
  );
  return (
    <Menu trigger={trigger} align="end">
      <MenuGroup label="This view, for slides">
        <MenuItem
          icon={<PenTool />}
          label="SVG"
          detail="Scales, and its text can be edited."
          onSelect={() => exportAs('svg')}
        />
        <MenuItem
          icon={<Image />}
          label="PNG"
          detail="Looks the same everywhere."
          onSelect={() => exportAs('png')}
        />
      </MenuGroup>
      <MenuGroup label="This run">
        <MenuItem
          icon={<FileJson />}
          label="Trace Event JSON"
          detail="For Perfetto and speedscope."
          onSelect={() => exportAs('json')}
        />
        <MenuItem
          icon={<FileArchive />}
          label="Zip"
          detail="The files and settings. It opens here again."
          onSelect={downloadZip}
        />
      </MenuGroup>
    </Menu>
  );
}
