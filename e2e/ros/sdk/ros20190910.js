// A stack's whole life through @alicloud/ros20190910. The argument is its signatureAlgorithm.
const assert = require('node:assert/strict');
const ros = require('@alicloud/ros20190910');
const { sdk, cloud, template, awkward } = require('./clients');

const signatureAlgorithm = process.argv[2];
const client = sdk({ signatureAlgorithm, readTimeout: 60000 });
const regionId = 'cn-hangzhou';
const size = (parameterValue) => [new ros.CreateStackRequestParameters({ parameterKey: 'Size', parameterValue })];
const creation = (more) => new ros.CreateStackRequest({
  regionId, stackName: 'site', templateBody: template, clientToken: 'one', timeoutInMinutes: 10, disableRollback: false,
  parameters: size('30'), tags: [new ros.CreateStackRequestTags({ key: 'note', value: awkward }), new ros.CreateStackRequestTags({ key: 'blank', value: '' })],
  ...more,
});

async function main() {
  const first = (await client.createStack(creation())).body;
  const { stackId } = first;
  const again = (await client.createStack(creation())).body;
  assert.equal(again.stackId, stackId);
  assert.notEqual(again.requestId, first.requestId);
  await assert.rejects(client.createStack(creation({ parameters: size('31') })), { code: 'InvalidIdempotenceParameter' });

  const get = async () => (await client.getStack(new ros.GetStackRequest({ regionId, stackId }))).body;
  const stack = await get();
  assert.equal(stack.status, 'CREATE_COMPLETE');
  assert.deepEqual(stack.tags.map((t) => t.value), [awkward, '']);
  assert.equal(stack.outputs.find((o) => o.OutputKey === 'Network').OutputValue, (await cloud('/network/networks'))[0].id);

  const update = new ros.UpdateStackRequest({ regionId, stackId, templateBody: template, clientToken: 'two', parameters: size('60') });
  assert.equal((await client.updateStack(update)).body.stackId, stackId);
  assert.equal((await client.updateStack(update)).body.stackId, stackId);
  assert.equal((await get()).status, 'UPDATE_COMPLETE');
  const [volume] = await cloud('/volume/volumes');
  assert.equal(volume.size_gb, 60);

  const { resources } = (await client.listStackResources(new ros.ListStackResourcesRequest({ regionId, stackId }))).body;
  assert.equal(resources.find((r) => r.resourceType === 'ALIYUN::ECS::Disk').physicalResourceId, volume.id);
  const updates = new ros.ListStackEventsRequest({ regionId, stackId, status: ['UPDATE_COMPLETE'] });
  assert.deepEqual((await client.listStackEvents(updates)).body.events.map((e) => e.logicalResourceId), ['site', 'Data']);

  const twin = (await client.createStack(creation({ clientToken: 'three' }))).body.stackId;
  const list = async () => (await client.listStacks(new ros.ListStacksRequest({ regionId, stackName: ['site'], pageSize: 50 }))).body;
  assert.deepEqual((await list()).stacks.map((s) => s.stackId), [twin, stackId]);

  for (const id of [stackId, twin]) await client.deleteStack(new ros.DeleteStackRequest({ regionId, stackId: id }));
  assert.equal((await get()).status, 'DELETE_COMPLETE');
  assert.equal((await list()).totalCount, 0);
  await assert.rejects(client.getStack(new ros.GetStackRequest({ regionId, stackId: 'none' })), { code: 'StackNotFound' });

  const stranger = sdk({ signatureAlgorithm, accessKeySecret: 'wrong', readTimeout: 60000 });
  await assert.rejects(stranger.createStack(creation({ clientToken: 'four' })), { code: 'SignatureDoesNotMatch' });
}

main();
