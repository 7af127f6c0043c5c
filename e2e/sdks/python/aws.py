"""boto3 with its standard retries. The first argument names one of the jobs below, which gets the others."""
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


def send_batch(queue, **fields):
    sqs = client("sqs")
    entries = [{"Id": name, "MessageBody": name, **fields} for name in ["a", "b"]]
    if queue.endswith(".fifo"):
        for entry in entries:
            entry["MessageDeduplicationId"] = str(uuid.uuid4())
    sqs.send_message_batch(QueueUrl=sqs.get_queue_url(QueueName=queue)["QueueUrl"], Entries=entries)


def batch():
    send_batch("jobs")


def fifo():
    send_batch("jobs.fifo", MessageGroupId="all")
    sqs = client("sqs")
    queue = sqs.get_queue_url(QueueName="jobs.fifo")["QueueUrl"]
    sqs.send_message(QueueUrl=queue, MessageBody="c", MessageGroupId="all", MessageDeduplicationId=str(uuid.uuid4()))


def deposit(wallet, returned="NONE"):
    client("dynamodb").update_item(
        TableName="wallets",
        Key={"owner": {"S": wallet}},
        UpdateExpression="ADD balance :amount",
        ExpressionAttributeValues={":amount": {"N": "100"}},
        ReturnValues=returned,
    )


def prepare():
    client("sqs").create_queue(QueueName="jobs")
    client("sqs").create_queue(QueueName="jobs.fifo", Attributes={"FifoQueue": "true"})
    client("dynamodb").create_table(
        TableName="wallets",
        KeySchema=[{"AttributeName": "owner", "KeyType": "HASH"}],
        AttributeDefinitions=[{"AttributeName": "owner", "AttributeType": "S"}],
        BillingMode="PAY_PER_REQUEST",
    )


def messages(queue):
    sqs = client("sqs")
    url = sqs.get_queue_url(QueueName=queue)["QueueUrl"]
    print(sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]["ApproximateNumberOfMessages"])


def balance(wallet):
    print(client("dynamodb").get_item(TableName="wallets", Key={"owner": {"S": wallet}})["Item"]["balance"]["N"])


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


jobs = [vpc, files, batch, fifo, deposit, prepare, messages, balance, errors]
{job.__name__: job for job in jobs}[sys.argv[1]](*sys.argv[2:])
