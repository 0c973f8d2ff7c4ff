"""Reaching a deployed stack with the admin's own credentials."""

import json
from collections.abc import Mapping, Sequence

import boto3
from botocore.exceptions import ClientError

from nichewire.errors import Refusal


def stack_resources(name: str) -> dict[str, str]:
    """The stack's outputs, under the names that its functions have in their environment."""
    try:
        [stack] = boto3.Session().client("cloudformation").describe_stacks(StackName=name)["Stacks"]
    except ClientError as error:
        if "does not exist" not in str(error):
            raise
        raise Refusal(
            f'There is no stack "{name}" in this account and region. Run `nichewire deploy`.'
        ) from None
    return {
        f"NICHEWIRE_{each['OutputKey'].upper()}": each["OutputValue"] for each in stack.get("Outputs", [])
    }


def tick_now(resources: Mapping[str, str], niches: Sequence[str] = ()) -> None:
    event = json.dumps({"niches": list(niches), "hurry": True})
    reply = boto3.Session().client("lambda").invoke(FunctionName=resources["NICHEWIRE_TICK"], Payload=event)
    if "FunctionError" in reply:
        raise Refusal(f"The tick failed: {reply['Payload'].read().decode()}. See its log in CloudWatch.")
