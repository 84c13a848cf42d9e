import { aside, type Block } from './blocks.ts';
import { groupBy } from './collections.ts';
import { type Element, findAll } from './markup-tree.ts';

/** A site with more links than this is the page's own, and their addresses would outweigh its text. */
const MOST_LINKS_TO_A_SITE = 100;
const LONGEST_ADDRESS = 500;
const OWN_SITE = "the page's own site";

/** Without its first name, so that en.example.org and de.example.org are one site. */
const siteOf = (address: string) =>
  /^(?:https?:)?\/\/(?:[^./?#]+\.(?=[^./?#]{4,}\.))?([^/?#]+)/i.exec(address)?.[1] ?? OWN_SITE;

/** The links in a page's content. Those in its menus only lead around the site. */
function contentLinks(root: Element): Element[] {
  return findAll(root, 'a', 'nav').filter(
    ({ name, attributes: { href = '' } }) =>
      name === 'a' && /^(?!#|javascript:|data:)./i.test(href.trim()) && href.length <= LONGEST_ADDRESS,
  );
}

/** The links whose addresses are worth giving, and a notice of the others. */
export function linksToShow(root: Element): { links: Set<Element>; notice: Block[] } {
  const isContact = (link: Element) => /^(?:mailto|tel):/i.test(link.attributes.href ?? '');
  const sites = [
    ...groupBy(contentLinks(root), (link) => (isContact(link) ? link : siteOf(link.attributes.href ?? ''))),
  ];
  const crowded = sites.filter(([, links]) => links.length > MOST_LINKS_TO_A_SITE);
  return {
    links: new Set(sites.filter((site) => !crowded.includes(site)).flatMap(([, links]) => links)),
    notice: aside(
      'Addresses of links left out',
      crowded.map(([site, links]) => `${links.length} to ${site}`).join(', '),
    ),
  };
}
