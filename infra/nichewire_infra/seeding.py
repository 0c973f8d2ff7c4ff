"""The function behind `Seed`. It runs alone in Lambda, with the niches beside it."""

import json
import urllib.request
from pathlib import Path
from typing import Any

import boto3


def handler(event: dict[str, Any], context: object) -> None:
    outcome = {"Status": "SUCCESS"}
    try:
        if event["RequestType"] != "Delete":
            seed(event["ResourceProperties"]["Bucket"], Path(__file__).parent)
    except Exception as error:  # noqa: BLE001 - CloudFormation waits an hour for a reply that never comes
        outcome = {"Status": "FAILED", "Reason": str(error)[:1000]}
    echoed = {key: event[key] for key in ("StackId", "RequestId", "LogicalResourceId")}
    body = json.dumps(outcome | echoed | {"PhysicalResourceId": "config"}).encode()
    # The address is signed for an empty content type.
    reply = urllib.request.Request(event["ResponseURL"], body, {"Content-Type": ""}, method="PUT")
    urllib.request.urlopen(reply, timeout=30).close()


def seed(bucket: str, home: Path) -> None:
    s3 = boto3.client("s3")
    if not s3.list_objects_v2(Bucket=bucket, Prefix="niches/", MaxKeys=1)["KeyCount"]:
        for path in sorted(path for path in home.glob("niches/**/*") if path.is_file()):
            s3.put_object(Bucket=bucket, Key=path.relative_to(home).as_posix(), Body=path.read_bytes())
