import './page.css';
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

type Form = 'Picture' | 'Formatted' | 'Text';

/** The first is the default. `Text` is just what the model reads. */
function formsOf({ format }: Upload): [Form, ...Form[]] {
  if (isImage(format)) return ['Picture'];
  if (format === 'txt') return ['Text'];
  return [format === 'pdf' ? 'Picture' : 'Formatted', 'Text'];
}

export function PageView({ upload, page }: { upload: Upload; page: number }) {
  const { uploadId, pages = 1, unit = 'page' } = upload;
  const { show } = useScope();
  const forms = formsOf(upload);
  const [form, setForm] = useState(forms[0]);
  return (
    <>
      <div className="toolbar">
        <Pager page={page} pages={pages} unit={unit} onTurn={(to) => show({ kind: 'page', uploadId, page: to })} />
        {forms.length > 1 && <Choice label="Show as" options={forms} value={form} onChange={setForm} />}
        <IconButton icon={ListTree} label="Outline" onClick={() => show({ kind: 'file', uploadId })} />
      </div>
      <div key={page} className="panel-body desk">
        {form === 'Picture' ? (
          <PagePicture upload={upload} page={page} />
        ) : (
          <PageText upload={upload} page={page} isPlain={form === 'Text'} />
        )}
      </div>
    </>
  );
}
