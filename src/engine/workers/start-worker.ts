const blobs = new Map<string, string>();

/** A worker made from a blob inherits the page's Content-Security-Policy. One loaded by its URL would escape it. */
export function startWorker(moduleUrl: string): Worker {
  if (!blobs.has(moduleUrl)) {
    const source = `import ${JSON.stringify(new URL(moduleUrl, import.meta.url).href)};`;
    blobs.set(moduleUrl, URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
  }
  return new Worker(blobs.get(moduleUrl)!, { type: 'module' });
}
