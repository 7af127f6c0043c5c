// Creates and deletes a stack with retries, for `onceplane check`. The argument says what each attempt has
// in common with the last: token (correct), nothing, or nonce.
const { randomUUID } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');
const { popCore, template } = require('./clients');

const client = popCore();

async function call(action, params) {
  const [token, nonce] = [randomUUID(), randomUUID()];
  for (let attempt = 1; ; attempt++) {
    const signed = { RegionId: 'cn-hangzhou', ...params };
    if (action === 'CreateStack') signed.ClientToken = process.argv[2] === 'nothing' ? randomUUID() : token;
    if (process.argv[2] === 'nonce') signed.SignatureNonce = nonce;
    try {
      return await client.request(action, signed, { method: 'POST', timeout: 60000 });
    } catch (error) {
      const { statusCode = 500, headers = {} } = error.entry?.response ?? {};
      if (attempt === 5 || (statusCode < 500 && !['Throttling', 'LastTokenProcessing'].includes(error.code))) throw error;
      await sleep(1000 * (headers['retry-after'] ?? 0) + 20 * attempt);
    }
  }
}

call('CreateStack', { StackName: 'site', TemplateBody: template }).then(({ StackId }) => call('DeleteStack', { StackId }));
