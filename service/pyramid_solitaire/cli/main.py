"""The root command. Each subcommand is imported only when it is used, so that all start quickly."""

import atexit
import gc
from importlib import import_module

import click

COMMANDS = {
    "serve": "serve",
    "solve": "solve",
    "migrate": "database",
    "backup": "database",
    "restore": "database",
    "status": "status",
    "players": "players",
    "games": "moderation",
    "races": "moderation",
    "clubs": "clubs",
    "reports": "moderation",
    "suspects": "status",
    "actions": "moderation",
    "operators": "operators",
    "leaderboards": "moderation",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"pyramid_solitaire.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pyramid-solitaire", prog_name="pyramid-solitaire")
def main() -> None:
    """Host online Pyramid solitaire, or solve its deals."""
    # Imports create many objects and little garbage. Collecting it, at start-up and again at exit,
    # would take a quarter of a command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
