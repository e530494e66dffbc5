// The gallery's search.

export interface Searchable {
  number?: number;
  title: string;
  summary: string;
  tag?: string;
  /** What a search also looks in. */
  contents?: unknown[];
}

/** Each word after a space, so that a query matches only where one starts: "hang" is not in "change". */
function spaced(text: string): string {
  return ` ${text.replace(/[^\p{L}\p{N}]+/gu, ' ').toLowerCase()}`;
}

/** The entries that hold the most of the query's words. A number names a lesson. */
export function search<Entry extends Searchable>(entries: Entry[], query: string): Entry[] {
  if (/^\s*\d\d?\s*$/.test(query)) return entries.filter(({ number }) => number === Number(query));
  const words = query.trim().split(/\s+/).map(spaced);
  const counts = entries.map(({ title, summary, tag, contents }) => {
    const text = [title, summary, tag, contents].join(' ');
    // A name counts whole, and from each of its capitals on.
    const tails = [...text.matchAll(/[a-z](?=([A-Z]\w*))/g)].map(([, tail]) => tail);
    const known = spaced([text, tails].join(' '));
    return words.filter((word) => known.includes(word)).length;
  });
  const most = Math.max(1, ...counts);
  return entries.filter((_, index) => counts[index] === most);
}
