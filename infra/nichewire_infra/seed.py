"""Gives a stack its first config. It never writes to a bucket that holds any."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from aws_cdk import CustomResource, Duration, FileSystem, RemovalPolicy
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_logs as logs
from constructs import Construct

from nichewire_infra.bundles import make_readable
from nichewire_infra.exceptions import accept, accept_wildcards
from nichewire_infra.pipeline import RUNTIME
from nichewire_infra.storage import Storage


class Seed(Construct):
    def __init__(self, scope: Construct, storage: Storage, niches: Path | None) -> None:
        super().__init__(scope, "Seed")
        role = iam.Role(self, "Role", assumed_by=iam.ServicePrincipal("lambda.amazonaws.com"))
        log = logs.LogGroup(
            self, "Log", retention=logs.RetentionDays.ONE_MONTH, removal_policy=RemovalPolicy.DESTROY
        )
        log.grant_write(role)
        files = [storage.bucket.arn_for_objects("niches/*")]
        role.add_to_policy(
            iam.PolicyStatement(actions=["s3:ListBucket"], resources=[storage.bucket.bucket_arn])
        )
        role.add_to_policy(iam.PolicyStatement(actions=["s3:PutObject"], resources=files))
        accept_wildcards(role, files, "It writes whichever niches the home has.")
        with TemporaryDirectory() as code:
            shutil.copy(Path(__file__).with_name("seeding.py"), code)
            if niches and niches.is_dir():
                shutil.copytree(niches, Path(code, "niches"), ignore=shutil.ignore_patterns(".*"))
            make_readable(Path(code))
            files_digest = FileSystem.fingerprint(code)
            function = lambda_.Function(
                self,
                "Function",
                runtime=RUNTIME,
                architecture=lambda_.Architecture.ARM_64,
                code=lambda_.Code.from_asset(code),
                handler="seeding.handler",
                timeout=Duration.minutes(2),
                role=role,
                log_group=log,
            )
        accept(function, "L1", "It runs on the same Python as the pipeline.")
        CustomResource(
            self,
            "Config",
            service_token=function.function_arn,
            # CloudFormation calls the function again only when a property has changed.
            properties={"Bucket": storage.bucket.bucket_name, "Files": files_digest},
        )
