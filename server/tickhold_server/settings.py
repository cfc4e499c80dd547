"""The server's settings. A flag beats a TICKHOLD_* variable, which beats the TOML file."""

import difflib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
import platformdirs
from msgspec import Meta, Struct

from tickhold_protocol.text import decode_file, printable
from tickhold_server.errors import OperatorError

Positive = Annotated[int, Meta(ge=1, le=2**53 - 1)]
Seconds = Annotated[float, Meta(gt=0, le=10**9)]

DEFAULT_TCP_PORT = 8425
DEFAULT_HTTP_PORT = 8426


class Limits(Struct, frozen=True, kw_only=True):
    request_bytes: Positive = 1024**2
    request_bytes_before_hello: Positive = 4 * 1024
    request_values: Positive = 65_536
    request_depth: Annotated[int, Meta(ge=4, le=200)] = 32
    # Told to clients, so that they can size their own limit.
    push_bytes: Positive = 16 * 1024**2
    map_side: Positive = 128
    map_entities: Positive = 20_000
    goal_depth: Annotated[int, Meta(ge=1, le=100)] = 16
    idle_seconds: Seconds = 90
    hello_seconds: Seconds = 10
    unread_bytes: Positive = 256 * 1024
    unread_seconds: Seconds = 60
    # How much of the server's time a connection may use before it has to queue for more.
    connection_share: Annotated[float, Meta(gt=0, le=1)] = 0.02
    unfinished_runs: Positive = 100
    account_bytes: Positive = 1024**3
    connections: Positive = 10_000
    connections_per_address: Positive = 64
    registrations_per_hour: Positive = 20
    wrong_passwords_per_minute: Positive = 10
    worlds: Positive = 5_000
    # New worlds are refused while ticking takes more than this share of the time.
    tick_load: Annotated[float, Meta(gt=0, le=1)] = 0.75
    # How long a stop waits for the store before giving up on it.
    shutdown_seconds: Seconds = 10


class Settings(Struct, frozen=True, kw_only=True):
    listen: str | None = None
    http: str | None = None
    data: str = msgspec.field(default_factory=lambda: platformdirs.user_data_dir("tickhold"))
    maps: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None
    # Where people reach the browser client, if not at the HTTP listener's own address.
    public_url: str | None = None
    # Origins of other people's pages that may open a WebSocket.
    allowed_origins: list[str] = []
    # Addresses or networks of the proxies in front of this server.
    trusted_proxies: list[str] = []
    # Addresses or networks that may read /metrics.
    metrics_from: list[str] = msgspec.field(default_factory=lambda: ["127.0.0.0/8", "::1"])
    registration: bool = True
    # How long a finished run's recording is kept. For ever if unset.
    recording_days: Annotated[float, Meta(gt=0, le=10**5)] | None = None
    exit_when_idle: Seconds | None = None
    limits: Limits = Limits()

    @property
    def tcp_address(self) -> str:
        return self.listen or f"127.0.0.1:{DEFAULT_TCP_PORT}"

    @property
    def http_address(self) -> str | None:
        """Whoever chooses the game port gets no HTTP port unasked."""
        return self.http or (None if self.listen else f"127.0.0.1:{DEFAULT_HTTP_PORT}")


def load_settings(
    config: Path | None, environment: Mapping[str, str], flags: Mapping[str, Any]
) -> Settings:
    values = _read_file(config) if config else {}
    limits = values.get("limits", {}) | _from_environment(Limits, "TICKHOLD_LIMITS_", environment)
    values |= _from_environment(Settings, "TICKHOLD_", environment)
    values |= {name: value for name, value in flags.items() if value is not None}
    try:
        return msgspec.convert(values | {"limits": limits}, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise OperatorError(f"A setting is wrong: {str(error).replace('$.', '')}.") from error


def _read_file(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(decode_file(path.read_bytes()))
    except OSError as error:
        raise OperatorError(f"Cannot read the settings in {path}: {error.strerror}.") from error
    except tomllib.TOMLDecodeError as error:
        raise OperatorError(f"{path} is not TOML: {error}.") from error
    limits = values.get("limits", {})
    if not isinstance(limits, dict):
        raise OperatorError(f"{path}: `limits` must be a table, written [limits].")
    known = [*Settings.__struct_fields__, *(f"limits.{name}" for name in Limits.__struct_fields__)]
    for key in [*values, *(f"limits.{name}" for name in limits)]:
        if key not in known:
            nearest = difflib.get_close_matches(key, known, n=1, cutoff=0)[0]
            raise OperatorError(
                f"{path}: there is no setting `{printable(key, 60)}`. Did you mean `{nearest}`?"
            )
    return values


def _from_environment(
    kind: type[Struct], prefix: str, environment: Mapping[str, str]
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for field in msgspec.structs.fields(kind):
        if text := environment.get(prefix + field.name.upper()):
            values[field.name] = text.replace(",", " ").split() if field.type == list[str] else text
    return values
