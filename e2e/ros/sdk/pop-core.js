// A stack's whole life through @alicloud/pop-core. The argument is the HTTP method.
const assert = require('node:assert/strict');
const { popCore, cloud, template, awkward } = require('./clients');

const call = (action, params, client = popCore()) =>
  client.request(action, { RegionId: 'cn-hangzhou', ...params }, { method: process.argv[2], timeout: 60000 });
const size = (ParameterValue) => [{ ParameterKey: 'Size', ParameterValue }];
const creation = { StackName: 'site', TemplateBody: template, ClientToken: 'one', Parameters: size(30), Tags: [{ Key: 'note', Value: awkward }] };

async function main() {
  const { StackId, RequestId } = await call('CreateStack', creation);
  const again = await call('CreateStack', creation);
  assert.equal(again.StackId, StackId);
  assert.notEqual(again.RequestId, RequestId);
  await assert.rejects(call('CreateStack', { ...creation, Parameters: size(31) }), { code: 'InvalidIdempotenceParameter' });

  const stack = await call('GetStack', { StackId });
  assert.equal(stack.Status, 'CREATE_COMPLETE');
  assert.equal(stack.Tags[0].Value, awkward);

  await call('UpdateStack', { StackId, TemplateBody: template.replace('数据', 'data'), UsePreviousParameters: true, ClientToken: 'two' });
  const [volume] = await cloud('/volume/volumes');
  assert.deepEqual([volume.name, volume.size_gb], ['data', 30]);
  assert.equal((await call('ListStackResources', { StackId })).Resources.length, 5);
  assert.equal((await call('ListStackEvents', { StackId })).Events[0].Status, 'UPDATE_COMPLETE');

  const twin = await call('CreateStack', { ...creation, ClientToken: 'three' });
  assert.equal((await call('ListStacks', { StackName: ['site'] })).TotalCount, 2);
  for (const id of [StackId, twin.StackId]) await call('DeleteStack', { StackId: id });
  assert.equal((await call('GetStack', { StackId })).Status, 'DELETE_COMPLETE');

  await call('ListStacks', { SignatureNonce: 'once' });
  await assert.rejects(call('ListStacks', { SignatureNonce: 'once' }), { code: 'SignatureNonceUsed' });
  await assert.rejects(call('CreateStack', creation, popCore({ accessKeySecret: 'wrong' })), { code: 'SignatureDoesNotMatch' });
}

main();
