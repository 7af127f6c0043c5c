"""boto3 with its standard retries. The argument names one of the jobs below."""
import os
import sys
import uuid

import boto3
import botocore.model
from botocore.config import Config
from botocore.exceptions import ClientError

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
session = boto3.Session(aws_access_key_id="made-up", aws_secret_access_key="made-up", region_name="us-east-1")


def client(service):
    config = Config(retries={"mode": "standard", "total_max_attempts": 2}, inject_host_prefix=False)
    return session.client(service, endpoint_url=os.environ["ONCEPLANE_API_URL"], config=config)


def vpc():
    ec2 = client("ec2")
    made = ec2.create_vpc(CidrBlock="10.0.0.0/16")
    ec2.describe_vpcs(VpcIds=[made["Vpc"]["VpcId"]])


def files():
    s3 = client("s3")
    s3.create_bucket(Bucket="photos")
    for name in ["cat", "dog", "search"]:
        s3.put_object(Bucket="photos", Key=name, Body=name)
    s3.create_multipart_upload(Bucket="photos", Key="film")


def fifo():
    sqs = client("sqs")
    queue = sqs.create_queue(QueueName="jobs.fifo", Attributes={"FifoQueue": "true"})["QueueUrl"]
    entries = [
        {"Id": name, "MessageBody": name, "MessageGroupId": "all", "MessageDeduplicationId": str(uuid.uuid4())}
        for name in ["a", "b"]
    ]
    sqs.send_message_batch(QueueUrl=queue, Entries=entries)


def errors():
    """Prints what boto3 makes of an error in each protocol."""

    def show(protocol, call, **arguments):
        try:
            call(**arguments)
        except ClientError as error:
            print(protocol, error.response["Error"]["Code"], error.response["ResponseMetadata"]["RetryAttempts"])

    show("ec2", client("ec2").create_vpc, CidrBlock="10.0.0.0/16")
    show("query", client("sns").create_topic, Name="news")
    show("json", client("sqs").create_queue, QueueName="jobs")
    show("rest-xml", client("route53").create_hosted_zone, Name="zone.test", CallerReference="once")
    show("rest-json", client("lambda").delete_function, FunctionName="job")
    show("s3", client("s3").create_bucket, Bucket="photos")
    # CloudWatch speaks both, and boto3 would choose JSON.
    botocore.model.PRIORITY_ORDERED_SUPPORTED_PROTOCOLS = ("smithy-rpc-v2-cbor",)
    cloudwatch = client("cloudwatch")
    assert cloudwatch.meta.service_model.resolved_protocol == "smithy-rpc-v2-cbor"
    show("cbor", cloudwatch.delete_alarms, AlarmNames=["low"])


{"vpc": vpc, "files": files, "fifo": fifo, "errors": errors}[sys.argv[1]]()
