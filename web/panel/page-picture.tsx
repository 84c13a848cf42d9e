import { type MouseEvent, useCallback, useEffect, useMemo, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Upload } from '../../client/index.ts';
import type { PlacedWord } from '../../shared/documents/types.ts';
import { formatPages } from '../../shared/text/ranges.ts';
import { Loaded } from '../ui/loaded.tsx';
import { findQuote } from './find-quote.ts';
import { usePage, usePicture, useWords } from './use-file.ts';

/** One box for each line of the quote. */
function boxesOf(claim: string, words: PlacedWord[]): PlacedWord[] {
  const spans = findQuote(claim, words.map(({ text }) => text).join(' '));
  const boxes: PlacedWord[] = [];
  let open: PlacedWord | undefined;
  let end = -1;
  for (const word of words) {
    const start = end + 1;
    end = start + word.text.length;
    const middle = (word.top + word.bottom) / 2;
    if (!spans.some((span) => span.start < end && span.end > start)) open = undefined;
    else if (open && middle > open.top && middle < open.bottom) {
      open.text += ` ${word.text}`;
      [open.left, open.right] = [Math.min(open.left, word.left), Math.max(open.right, word.right)];
    } else {
      open = { ...word };
      boxes.push(open);
    }
  }
  return boxes;
}

export function PagePicture({ upload, page, claim = '' }: { upload: Upload; page: number; claim?: string }) {
  const request = usePicture(upload, page);
  const words = useWords(upload, page, claim !== '');
  const boxes = useMemo(() => boxesOf(claim, words.data ?? []), [claim, words.data]);
  const alt = `${upload.filename}, ${formatPages([page], upload.unit)}`;
  return (
    <>
      {claim && !words.isLoading && boxes.length === 0 && <QuotedWords upload={upload} page={page} claim={claim} />}
      <Loaded request={request}>{(blob) => <Picture blob={blob} alt={alt} boxes={boxes} />}</Loaded>
    </>
  );
}

/** The places of a scan's words are not kept, so the quote stands above its picture. */
function QuotedWords({ upload, page, claim }: { upload: Upload; page: number; claim: string }) {
  const text = usePage(upload, page).data?.text ?? '';
  const quotes = findQuote(claim, text).map(({ start, end }) => text.slice(start, end));
  return (
    quotes.length > 0 && (
      <p className="quoted-words" dir="auto">
        In this page's text: <mark>{quotes.join(' … ')}</mark>
      </p>
    )
  );
}

const percent = (share: number) => `${100 * share}%`;

function Picture({ blob, alt, boxes }: { blob: Blob; alt: string; boxes: PlacedWord[] }) {
  const picture = useRef<HTMLButtonElement>(null);
  const [isZoomed, setZoomed] = useState(false);
  const [isDrawn, setDrawn] = useState(false);
  const showBlob = useCallback(
    (image: HTMLImageElement) => {
      const url = URL.createObjectURL(blob);
      image.src = url;
      return () => URL.revokeObjectURL(url);
    },
    [blob],
  );

  const showQuote = () => picture.current?.querySelector('mark')?.scrollIntoView({ block: 'center', inline: 'center' });
  useEffect(() => {
    if (isDrawn) showQuote();
  }, [isDrawn, boxes]);

  /** The point that was pressed stays under the pointer. A key has no such point, and keeps the quote in view. */
  function zoom({ currentTarget, clientX, clientY, detail }: MouseEvent<HTMLElement>): void {
    const before = currentTarget.getBoundingClientRect();
    flushSync(() => setZoomed(!isZoomed));
    const after = currentTarget.getBoundingClientRect();
    const scale = after.width / before.width;
    const left = after.left + (clientX - before.left) * scale - clientX;
    const top = after.top + (clientY - before.top) * scale - clientY;
    if (detail === 0) showQuote();
    else currentTarget.closest('.panel-body')?.scrollBy({ left, top });
  }

  return (
    <button ref={picture} type="button" className="picture" title="Zoom" aria-pressed={isZoomed} onClick={zoom}>
      <img ref={showBlob} alt={alt} onLoad={() => setDrawn(true)} />
      {boxes.map(({ text, left, top, right, bottom }, index) => (
        <mark
          key={index}
          title={text}
          style={{
            left: percent(left),
            top: percent(top),
            width: percent(right - left),
            height: percent(bottom - top),
          }}
        />
      ))}
    </button>
  );
}
