from dataclasses import replace

import boto3

from nichewire.storage.dynamo import DynamoTable
from nichewire.storage.s3 import S3Bucket
from nichewire_cli.desk.app import desk_app
from nichewire_cli.desk.visit import Desk
from nichewire_cli.editing.proposals import read_niche_files, save
from nichewire_cli.editing.tuning import Tuning
from nichewire_cli.target import Target
from tests.harbour import FERRY, first_morning


def test_commands_and_pages_work_on_a_stacks_table_and_bucket(room, moto, monkeypatch):
    first_morning(room)
    table, client = DynamoTable("rows", "us-east-1", writers=1), boto3.client("s3")
    table.model.create_table()
    client.create_bucket(Bucket="private")
    stack = replace(room.home, table=table, bucket=S3Bucket(client, "private"))
    table.put([replace(row, version=0) for row in room.home.table.scan()])
    for folder in ("niches/", "snapshots/", "editions/"):
        for key in room.home.bucket.list(folder):
            stack.bucket.put(key, room.home.bucket.get(key).body)
    monkeypatch.setattr(Target, "home", stack)
    edits = Tuning(read_niche_files(stack.bucket, "news"))
    edits.set_field("triggers", 2, "weight", "90")
    save(stack, edits.proposal())

    def on_stack(*arguments):
        return room.command("--stack", "Prod", "--json", *arguments).rows[-1]

    assert on_stack("drop", "news", FERRY)["number"] == 1
    assert on_stack("why", "news", FERRY)["verdict"].startswith("Withdrawn")
    assert on_stack("status")["ok"]
    replayed = on_stack("replay", "news")
    assert (replayed["drift"], replayed["differences"] > 0) == (0, True)
    desk = desk_app(Desk(Target(room.folder, "Prod", json=False), "ann")).test_client()
    assert "Ferry" in desk.get("/niche/news/?view=trash").text
    assert desk.get("/niche/news/analytics?days=7").status_code == 200
