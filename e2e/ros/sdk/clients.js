// Alibaba's clients, unmodified, as their users would configure them for Onceplane. With an endpoint and
// static credentials they never look for a default endpoint or a metadata service.
const assert = require('node:assert/strict');

const url = new URL(process.env.ONCEPLANE_URL);
const accessKeyId = process.env.ALIBABA_CLOUD_ACCESS_KEY_ID;
const secret = process.env.ALIBABA_CLOUD_ACCESS_KEY_SECRET;
assert.equal(url.hostname, '127.0.0.1');
assert.ok(accessKeyId && secret);

// ros20190910 signs with V3, or with V1 given signatureAlgorithm: 'v2'.
exports.sdk = (config = {}) => {
  const { default: Client } = require('@alicloud/ros20190910');
  const { $OpenApiUtil } = require('@alicloud/openapi-core');
  return new Client(new $OpenApiUtil.Config({ endpoint: url.host, protocol: 'http', accessKeyId, accessKeySecret: secret, ...config }));
};

// pop-core signs with V1.
exports.popCore = (config = {}) => {
  const { RPCClient } = require('@alicloud/pop-core');
  return new RPCClient({ endpoint: url.origin, apiVersion: '2019-09-10', accessKeyId, accessKeySecret: secret, ...config });
};

// cloud lists a collection of the cloud API.
exports.cloud = async (path) => {
  const headers = { authorization: `Bearer ${process.env.ONCEPLANE_TOKEN}` };
  const response = await fetch(`${url.origin}/api/v1/scopes/${process.env.ONCEPLANE_PROJECT}${path}`, { headers });
  return (await response.json()).items;
};

exports.template = require('node:fs').readFileSync(`${__dirname}/../testdata/web.yaml`, 'utf8');

// awkward has the characters that clients encode differently on the wire and in a signature.
exports.awkward = `a b+c*d~e!'()&=%/;网😀`;
