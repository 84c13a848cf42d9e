// The elements in which the model is shown untrusted text. Nothing inside one can open or close another.

export type Attributes = Record<string, string | number | undefined>;

/** `&` stays as it is unless it could be read as one of our entities: "R&D" is common, and each entity costs tokens. */
export function escapeText(text: string): string {
  // Looking for one character is several times faster than any pattern, and whole documents pass through here.
  return (text.includes('&') ? text.replace(/&(?=(?:amp|lt|gt|quot);)/g, '&amp;') : text)
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

export function unescapeText(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&quot;', '"').replaceAll('&amp;', '&');
}

function tagOf(name: string, attributes: Attributes): string {
  const quoted = (value: string | number) =>
    escapeText(String(value))
      .replaceAll('"', '&quot;')
      .replace(/[\r\n]/g, ' ');
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${quoted(value)}"`,
  );
  return name + pairs.join('');
}

/** An element around untrusted text, or an empty one. */
export function element(name: string, attributes: Attributes, text?: string): string {
  const tag = tagOf(name, attributes);
  return text === undefined ? `<${tag}/>` : `<${tag}>${escapeText(text)}</${name}>`;
}

/** An element around markup that `element` has made, a child on each line. */
export function parentElement(name: string, attributes: Attributes, children: readonly string[]): string {
  return [`<${tagOf(name, attributes)}>`, ...children, `</${name}>`].join('\n');
}

/** The text that `element` was given. */
export const textIn = (markup: string): string => unescapeText(markup.replace(/^<[^>]*>|<\/[\w-]+>$/g, ''));
