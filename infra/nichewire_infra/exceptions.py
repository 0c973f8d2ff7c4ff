"""Exceptions to cdk-nag's rules, each with its reason."""

from collections.abc import Iterable
from typing import Any

from aws_cdk import Acknowledgment, Stack, Validations
from constructs import IConstruct


def accept(scope: IConstruct, rule: str, reason: str) -> None:
    Validations.of(scope).acknowledge(Acknowledgment(id=f"AwsSolutions-{rule}", reason=reason))


def accept_wildcards(role: IConstruct, resources: Iterable[str], reason: str) -> None:
    for resource in resources:
        if resource.endswith("*"):
            accept(role, f"IAM5[Resource::{_as_reported(Stack.of(role).resolve(resource))}]", reason)


def _as_reported(value: Any) -> str:
    """A CloudFormation value as cdk-nag spells it in a finding."""
    match value:
        case {"Fn::Join": [separator, parts]}:
            return str(separator.join(map(_as_reported, parts)))
        case {"Fn::GetAtt": [name, attribute]}:
            return f"<{name}.{attribute}>"
        case {"Ref": name}:
            return f"<{name}>"
    return str(value)
