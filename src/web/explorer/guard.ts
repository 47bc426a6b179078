import type { IncomingMessage } from 'node:http';

/** With any port, since a tunnel may bring ours to another. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** Why a request is not answered, if it is not. No page of another site may read the user's files through us. */
export function refusalOf({ method, headers, url }: IncomingMessage): { status: number; message: string } | undefined {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  if (!LOOPBACK_HOST.test(host))
    return { status: 403, message: 'The explorer answers only as 127.0.0.1 or localhost. Use the address it printed.' };
  if ((origin !== undefined && origin !== `http://${host}`) || (site !== 'none' && site !== 'same-origin'))
    return { status: 403, message: 'The explorer answers no other site. Paste its address into the address bar.' };
  if (method !== 'GET' && method !== 'HEAD') return { status: 405, message: 'The explorer takes only GET and HEAD.' };
  return url?.startsWith('/') ? undefined : { status: 400, message: 'The explorer is no proxy. Ask for a path.' };
}
