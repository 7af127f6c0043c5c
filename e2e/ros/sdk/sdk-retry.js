// Creates and deletes a stack with the SDK's own retries, for `onceplane check`.
const { randomUUID } = require('node:crypto');
const { CreateStackRequest, DeleteStackRequest } = require('@alicloud/ros20190910');
const { RetryCondition, RetryOptions } = require('@darabonba/typescript');
const { sdk, template } = require('./clients');

const client = sdk({
  retryOptions: new RetryOptions({
    retryable: true,
    retryCondition: [new RetryCondition({
      maxAttempts: 5,
      exception: ['ThrottlingError', 'ServerError'],
      errorCode: ['ECONNRESET', 'LastTokenProcessing'],
    })],
  }),
});

(async () => {
  const regionId = 'cn-hangzhou';
  const { body } = await client.createStack(new CreateStackRequest({ regionId, stackName: 'site', templateBody: template, clientToken: randomUUID() }));
  await client.deleteStack(new DeleteStackRequest({ regionId, stackId: body.stackId }));
})();
