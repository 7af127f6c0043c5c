// Creates a volume with ky. The argument says where the key is made: outside or inside the retry loop.
import { randomUUID } from 'node:crypto';
import ky from 'ky';

const { ONCEPLANE_URL, ONCEPLANE_PROJECT, ONCEPLANE_TOKEN } = process.env;
const newKey = ({ request }) => request.headers.set('idempotency-key', randomUUID());

await ky
  .post(`${ONCEPLANE_URL}/api/v1/scopes/${ONCEPLANE_PROJECT}/volume/volumes`, {
    json: { name: 'data', size_gb: 10 },
    headers: { authorization: `Bearer ${ONCEPLANE_TOKEN}`, 'idempotency-key': randomUUID() },
    hooks: { beforeRetry: process.argv[2] === 'inside' ? [newKey] : [] },
    retry: { methods: ['post'], backoffLimit: 50 },
  })
  .json();
