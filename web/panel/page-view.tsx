import './page.css';
import { ListTree } from 'lucide-react';
import { useState } from 'react';
import type { PageView as Page, Upload } from '../../client/index.ts';
import { isImage } from '../../shared/documents/types.ts';
import { useFileScope } from '../chat/scope.ts';
import { Choice } from '../ui/choice.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { PagePicture } from './page-picture.tsx';
import { PageText } from './page-text.tsx';
import { Pager } from './pager.tsx';
import { PanelBody } from './panel-body.tsx';
import { usePage } from './use-file.ts';

type Form = 'Picture' | 'Formatted' | 'Text';

/** The first is the default. `Text` is just what the model reads. */
function formsOf({ format, unit }: Upload, { hasPicture, text }: Partial<Page> = {}): [Form, ...Form[]] {
  if (isImage(format)) return text ? ['Picture', 'Text'] : ['Picture'];
  if (unit === 'page') return ['Picture', 'Text'];
  if (format === 'txt') return ['Text'];
  return hasPicture ? ['Formatted', 'Picture', 'Text'] : ['Formatted', 'Text'];
}

export function PageView({ upload, page, claim }: { upload: Upload; page: number; claim?: string }) {
  const { uploadId, pages = 1, unit = 'page' } = upload;
  const { show } = useFileScope();
  const forms = formsOf(upload, usePage(upload, page).data);
  const [chosen, choose] = useState<Form>();
  const form = forms.find((each) => each === chosen) ?? forms[0];
  const turnTo = (to: number) => to !== page && show({ kind: 'page', uploadId, page: to });
  return (
    <>
      <div className="toolbar">
        <Pager page={page} pages={pages} unit={unit} onTurn={turnTo} />
        {forms.length > 1 && <Choice label="Show as" options={forms} value={form} onChange={choose} />}
        <IconButton icon={ListTree} label="Outline" onClick={() => show({ kind: 'file', uploadId })} />
      </div>
      <PanelBody key={page} className="desk">
        {form === 'Picture' ? (
          <PagePicture upload={upload} page={page} claim={claim} />
        ) : (
          <PageText upload={upload} page={page} claim={claim} isPlain={form === 'Text'} />
        )}
      </PanelBody>
    </>
  );
}
