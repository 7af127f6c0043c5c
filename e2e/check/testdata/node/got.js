// Creates a volume with got. The argument says where the key is made: outside or inside the retry loop.
import { randomUUID } from 'node:crypto';
import got from 'got';

const { ONCEPLANE_URL, ONCEPLANE_PROJECT, ONCEPLANE_TOKEN } = process.env;
const newKey = (options) => {
  options.headers['idempotency-key'] = randomUUID();
};

await got
  .post(`${ONCEPLANE_URL}/api/v1/scopes/${ONCEPLANE_PROJECT}/volume/volumes`, {
    json: { name: 'data', size_gb: 10 },
    headers: { authorization: `Bearer ${ONCEPLANE_TOKEN}`, 'idempotency-key': randomUUID() },
    hooks: { beforeRequest: process.argv[2] === 'inside' ? [newKey] : [] },
    retry: { methods: ['POST'], backoffLimit: 50 },
  })
  .json();
