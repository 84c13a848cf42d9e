import { useEffect, useMemo, useRef } from 'react';
import type { Upload } from '../../client/index.ts';
import { Loaded } from '../ui/loaded.tsx';
import { DocumentText, withMarks } from './document-text.tsx';
import { findQuote } from './find-quote.ts';
import { useOutline, usePage } from './use-file.ts';

interface Props {
  upload: Upload;
  page: number;
  claim?: string;
  isPlain: boolean;
}

export function PageText({ upload, page, claim = '', isPlain }: Props) {
  const request = usePage(upload, page);
  const outline = useOutline(upload);
  const text = outline.isLoading ? undefined : request.data?.text;
  const marks = useMemo(() => findQuote(claim, text ?? ''), [claim, text]);
  const sheet = useRef<HTMLDivElement>(null);
  useEffect(() => {
    sheet.current?.querySelector('mark')?.scrollIntoView({ block: 'center', inline: 'nearest' });
  }, [marks, isPlain]);

  return (
    <Loaded request={{ data: text, error: request.error, mutate: request.mutate }}>
      {(text) => (
        <div ref={sheet} className={`sheet ${isPlain ? 'plain' : ''}`} dir="auto">
          {!text.trim() && <p className="muted">There is no text here.</p>}
          {isPlain ? (
            withMarks({ text, at: 0 }, marks)
          ) : (
            <DocumentText text={text} sections={outline.data?.sections ?? []} marks={marks} />
          )}
        </div>
      )}
    </Loaded>
  );
}
