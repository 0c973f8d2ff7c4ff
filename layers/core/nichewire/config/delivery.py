"""The settings of delivery: channels, rewrites and chat commands."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from nichewire.config.channels import AnyChannel, FeishuApp, WrittenChannel
from nichewire.config.fields import Secret, Settings, Text, Words, listed


class Rewrites(Settings):
    style: Text = "news"
    """The default among the prompts named rewrite-STYLE."""
    above: float | None = Field(default=None, ge=0, le=100)
    """Draft every fresh story that scores this much."""
    per_day: int = Field(default=5, ge=1, le=200)
    """The most drafts made in a day without being asked."""


class TelegramCommands(Settings):
    secret: Secret
    """The secret_token given to setWebhook."""
    chats: Words = Field(min_length=1)


class FeishuCommands(FeishuApp):
    encrypt_key: Secret
    verification_token: Secret
    chats: Words = Field(min_length=1)


class Chat(Settings):
    telegram: TelegramCommands | None = None
    feishu: FeishuCommands | None = None
    aliases: dict[Literal["news", "hot"], Words] = {}


class Delivering(Settings):
    approval: bool = False
    """With true, an edition waits as a draft for `nichewire approve`."""
    deliver: Annotated[tuple[WrittenChannel, ...], BeforeValidator(listed)] = ()
    rewrites: Rewrites = Rewrites()
    chat: Chat = Chat()

    @field_validator("deliver")
    @classmethod
    def _each_channel_once(cls, channels: tuple[AnyChannel, ...]) -> tuple[AnyChannel, ...]:
        keys = [channel.key for channel in channels]
        for channel in channels:
            if keys.count(channel.key) > 1:
                raise ValueError(
                    f"two {channel.kind} channels have one name or destination. Give each a name of its own"
                )
        return channels

    def channel(self, key: str) -> AnyChannel | None:
        return next((channel for channel in self.deliver if channel.key == key), None)
