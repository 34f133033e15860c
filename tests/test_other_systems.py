"""What Windows, macOS and systems without the sandbox's wheel need, checked from any system."""

import ssl
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from adapters.tls import trusted_certificates
from arena.cli.wiring import runner_if_possible
from arena.sandbox import cache
from arena.sandbox.cache import bare_environment
from tests.support.command_line import ROOT


def test_the_sandboxs_child_gets_what_windows_needs_and_no_secret(monkeypatch):
    needed = {"TMP": "C:/t", "TEMP": "C:/t", "PROCESSOR_ARCHITECTURE": "AMD64"}
    for name, value in (needed | {"ARENA_BOT_KEY": "secret"}).items():
        monkeypatch.setenv(name, value)
    assert bare_environment().items() >= needed.items()
    assert "ARENA_BOT_KEY" not in bare_environment()


def test_tls_has_certificates_where_python_finds_none(monkeypatch):
    monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda *_: None)
    assert trusted_certificates.__wrapped__().cert_store_stats()["x509_ca"] > 50


@pytest.mark.parametrize(
    ("system", "machine", "version", "wanted"),
    [
        ("linux", "x86_64", "#1 SMP Debian", True),
        ("linux", "aarch64", "#1 SMP Debian", True),
        ("darwin", "arm64", "Darwin Kernel", True),
        ("darwin", "x86_64", "Darwin Kernel", True),
        ("win32", "AMD64", "10.0", True),
        ("win32", "ARM64", "10.0", False),
        ("linux", "x86_64", "#1-Alpine SMP", False),
        ("linux", "armv7l", "#1 SMP Raspbian", False),
    ],
)
def test_the_sandbox_is_required_only_where_it_has_a_wheel(system, machine, version, wanted):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    (builder,) = (one for one in map(Requirement, listed) if one.name == "componentize-py")
    where = {"sys_platform": system, "platform_machine": machine, "platform_version": version}
    assert builder.marker.evaluate(where) is wanted


async def test_without_it_the_forge_is_unscored_with_a_message(monkeypatch, capsys):
    def missing(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "version", missing)
    monkeypatch.setattr(cache, "_key", cache._key.__wrapped__)
    assert await runner_if_possible() is None
    assert "will be unscored. The sandbox needs componentize-py" in capsys.readouterr().err
