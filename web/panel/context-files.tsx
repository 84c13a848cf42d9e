import { formatCount, formatSaving } from '../format.ts';
import { type Block, describeForm } from './context-wording.ts';

const Form = ({ name, why }: { name: string; why: string }) => (
  <small>
    <strong>{name}.</strong> {why}
  </small>
);

export function ContextFiles({ blocks }: { blocks: Block[] }) {
  const files = blocks.filter(({ kind }) => kind === 'attachment');
  if (files.length === 0) return null;
  return (
    <table className="context-files">
      <thead>
        <tr>
          <th scope="col">File</th>
          <th scope="col">Tokens</th>
          <th scope="col">If resent</th>
          <th scope="col">Saved</th>
        </tr>
      </thead>
      <tbody>
        {files.map((file) => (
          <tr key={`${file.turn}-${file.uploadId}`}>
            <th scope="row">
              <bdi className="truncated">{file.filename ?? 'A file'}</bdi> <Form {...describeForm(file)} />
            </th>
            <td>{formatCount(file.tokens)}</td>
            <td>{file.wholeTokens ? formatCount(file.wholeTokens) : '–'}</td>
            <td>{(file.wholeTokens ?? 0) > file.tokens ? formatSaving(file.tokens, file.wholeTokens) : '–'}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
