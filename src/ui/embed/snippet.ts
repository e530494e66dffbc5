/** The HTML that shows a link's run in a slide or a course page. */
export function embedSnippet(link: string, title: string): string {
  // In a document of its own, so that nothing loads and the browser does the escaping.
  const frame = document.implementation.createHTMLDocument().createElement('iframe');
  const attributes = {
    src: link.replace('#', '?embed#'),
    title,
    width: '100%',
    height: '520',
    loading: 'lazy',
    style: 'border: 1px solid #c2c7d0; border-radius: 8px',
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return frame.outerHTML;
}
