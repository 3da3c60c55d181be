"""What `serve` announces in WSL, whose `wslinfo` is played by a script."""

import socket

import pytest

from pyramid_solitaire.cli import banner
from pyramid_solitaire.settings import Settings

LAN = "http://172.20.1.5:8000"
QR_CODE = "█"


@pytest.fixture
def announced(monkeypatch, tmp_path, capsys):
    def announce(mode, lan=LAN, **given):
        if mode:
            script = f'#!/bin/sh\n[ "$1" = --networking-mode ] && echo {mode}\n'
            (tmp_path / "wslinfo").write_text(script)
            (tmp_path / "wslinfo").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setattr(banner, "lan_url", lambda _: lan)
        settings = Settings(data_dir=tmp_path, **given)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            banner.print_banner(listener, settings, tmp_path)
            return capsys.readouterr().out.replace(f"port {listener.getsockname()[1]}", "port N")

    return announce


def test_behind_wsls_nat_no_link_is_given_that_a_phone_cannot_open(announced):
    said = announced("nat")
    assert (LAN in said, QR_CODE in said) == (False, False)
    assert "networkingMode=mirrored" in said
    assert "forward port N" in said


def test_a_port_forwarded_to_wsl_is_announced_by_its_public_url(announced):
    said = announced("nat", public_url="http://192.168.1.7:8000")
    assert (LAN in said, QR_CODE in said, "WSL" in said) == (False, True, False)


def test_mirrored_networking_gets_the_link_and_a_word_on_the_firewall(announced):
    said = announced("mirrored")
    assert (LAN in said, QR_CODE in said) == (True, True)
    assert "open port N in WSL's Hyper-V firewall" in said


@pytest.mark.parametrize(("mode", "lan"), [(None, LAN), ("bridged", LAN), ("nat", None)])
def test_otherwise_nothing_is_said_of_wsl(announced, mode, lan):
    said = announced(mode, lan)
    assert (LAN in said, QR_CODE in said, "WSL" in said) == (bool(lan), bool(lan), False)
