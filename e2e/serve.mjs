// Serves the built site under a sub-path, as most static hosts would: node e2e/serve.mjs FOLDER URL

import { createServer } from 'node:http';
import sirv from 'sirv';

const [folder, url] = process.argv.slice(2);
const { hostname, port, pathname } = new URL(url);
const serve = sirv(folder, { etag: true });

createServer((request, response) => {
  if (!request.url.startsWith(pathname)) return response.writeHead(404).end();
  request.url = request.url.slice(pathname.length - 1);
  return serve(request, response);
}).listen(Number(port), hostname);
