import { ListTree } from 'lucide-react';
import { useState } from 'react';
import type { Upload } from '../../client/index.ts';
import { isImage } from '../../shared/documents/types.ts';
import { useScope } from '../chat/scope.ts';
import { Choice } from '../ui/choice.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { PagePicture } from './page-picture.tsx';
import { PageText } from './page-text.tsx';
import { Pager } from './pager.tsx';

const FORMS = ['Picture', 'Text'] as const;

export function PageView({ upload, page }: { upload: Upload; page: number }) {
  const { uploadId, format, pages = 1, unit = 'page' } = upload;
  const { show } = useScope();
  const [form, setForm] = useState<(typeof FORMS)[number]>(format === 'pdf' || isImage(format) ? 'Picture' : 'Text');
  const Page = form === 'Picture' ? PagePicture : PageText;
  return (
    <>
      <div className="toolbar">
        <Pager page={page} pages={pages} unit={unit} onTurn={(to) => show({ kind: 'page', uploadId, page: to })} />
        {format === 'pdf' && <Choice label="Show as" options={FORMS} value={form} onChange={setForm} />}
        <IconButton icon={ListTree} label="Outline" onClick={() => show({ kind: 'file', uploadId })} />
      </div>
      <div key={page} className="panel-body desk">
        <Page upload={upload} page={page} />
      </div>
    </>
  );
}
