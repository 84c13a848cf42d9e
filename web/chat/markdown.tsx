import './markdown.css';
import { memo } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { placeOf } from '../../shared/text/citations.ts';
import { Citation } from './citation.tsx';
import { keepFigures } from './keep-figures.ts';

const OPENS_ELSEWHERE = /^(https?:\/\/|mailto:)/i;

// One tilde is "about", as in "~5% to ~7%", far more often than it strikes text out.
const plugins = [[remarkGfm, { singleTilde: false }], keepFigures] satisfies Parameters<
  typeof ReactMarkdown
>[0]['remarkPlugins'];

const components: Components = {
  a({ href = '', children }) {
    const place = placeOf(href);
    if (place) return <Citation {...place}>{children}</Citation>;
    if (!OPENS_ELSEWHERE.test(href)) return children;
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    );
  },
  // To show an image is to fetch its URL.
  img: ({ alt }) => alt,
  table: ({ children }) => (
    <div className="table-scroller">
      <table>{children}</table>
    </div>
  ),
};

/** Untrusted Markdown. HTML stays text, and the components above decide what becomes of each URL. */
export const Markdown = memo(({ text }: { text: string }) => (
  <div className="markdown" dir="auto">
    <ReactMarkdown remarkPlugins={plugins} components={components} urlTransform={(url) => url}>
      {text}
    </ReactMarkdown>
  </div>
));
