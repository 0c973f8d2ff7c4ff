"""Each port's tests run against both of its adapters, the AWS ones on moto."""

import boto3
import pytest

from nichewire.storage.dynamo import DynamoTable
from nichewire.storage.folder import FolderBucket
from nichewire.storage.memory import MemoryQueue
from nichewire.storage.ports import Message
from nichewire.storage.s3 import S3Bucket
from nichewire.storage.sqlite import SqliteTable
from nichewire.storage.sqs import SqsQueue


@pytest.fixture(params=["sqlite", "dynamo"])
def table(request, tmp_path):
    if request.param == "sqlite":
        return SqliteTable(tmp_path / "table.sqlite")
    request.getfixturevalue("moto")
    table = DynamoTable("rows", "us-east-1", writers=1)  # moto is not thread-safe
    table.model.create_table()
    return table


@pytest.fixture(params=["folder", "s3"])
def bucket(request, tmp_path):
    if request.param == "folder":
        return FolderBucket(tmp_path)
    request.getfixturevalue("moto")
    client = boto3.client("s3")
    client.create_bucket(Bucket="private")
    return S3Bucket(client, "private")


@pytest.fixture(params=["memory", "sqs"])
def queue_and_receive(request):
    if request.param == "memory":
        queue = MemoryQueue()
        return queue, queue.receive
    request.getfixturevalue("moto")
    client = boto3.client("sqs")
    url = client.create_queue(QueueName="wake.fifo", Attributes={"FifoQueue": "true"})["QueueUrl"]

    def receive():
        reply = client.receive_message(QueueUrl=url, MaxNumberOfMessages=10, AttributeNames=["All"])
        return [Message(each["Body"], each["Attributes"]["MessageGroupId"]) for each in reply["Messages"]]

    return SqsQueue(client, url), receive
