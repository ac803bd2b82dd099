import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { json } from 'node:stream/consumers';

const CONTENT_TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

/**
 * Serves each folder under its URL prefix, on a free loopback port. Later prefixes win.
 * `onPost` gets the JSON that a page posts. `onProxyRequest` gets the address of each request for another host, all refused.
 */
export async function serveFolders(folders, { onPost, onProxyRequest } = {}) {
  function refuseToProxy({ url, socket }) {
    onProxyRequest?.(url);
    socket.destroy();
  }
  const server = createServer(async (request, response) => {
    if (!request.url.startsWith('/')) return refuseToProxy(request);
    const path = new URL(request.url, 'http://localhost').pathname.replace(/\/$/, '/index.html');
    try {
      if (onPost && request.method === 'POST') {
        onPost(await json(request));
        return response.writeHead(204).end();
      }
      const [prefix, folder] = Object.entries(folders).findLast(([prefix]) => path.startsWith(prefix));
      const content = await readFile(join(folder, path.slice(prefix.length)));
      response.writeHead(200, { 'content-type': CONTENT_TYPES[extname(path)] ?? 'application/octet-stream' });
      response.end(content);
    } catch {
      response.writeHead(404).end();
    }
  });
  server.on('connect', refuseToProxy);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
