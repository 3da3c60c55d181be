"""What the operator's commands share: connecting to the database, and printing text or JSON."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import click

from pyramid_solitaire.cli.options import STORES, Command, with_settings
from pyramid_solitaire.cli.stores import Stores, checked_postgres
from pyramid_solitaire.settings import Settings

if TYPE_CHECKING:
    from pyramid_solitaire.moderation.operator import Operator
    from pyramid_solitaire.wire import OperatorAction


class Output(NamedTuple):
    data: object
    """For `--json`."""
    lines: Iterable[str]


Work: TypeAlias = Callable[..., Awaitable[Output]]
Done: TypeAlias = tuple["OperatorAction", str]
"""An action, and its outcome in words."""


def operator_command(work: Work, more_settings: tuple[str, ...] = ()) -> Command:
    """Makes a command of a coroutine that takes an `Operator`, and its own arguments by name.

    With `more_settings` than the stores', it takes `settings` too.
    """

    @wraps(work)
    def command(settings: Settings, as_json: bool, **arguments: Any) -> None:
        import msgspec

        if more_settings:
            arguments["settings"] = settings
        output = _run(settings, work, arguments)
        if as_json:
            click.echo(msgspec.json.format(msgspec.json.encode(output.data)).decode())
        else:
            for line in output.lines:
                click.echo(line)

    flag = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
    return flag(with_settings(*STORES, *more_settings)(command))


def recorded_action(work: Callable[..., Awaitable[Done]]) -> Command:
    """An `operator_command` that makes a change which can be undone."""

    @wraps(work)
    async def act(operator: "Operator", note: str | None, by: str, **arguments: Any) -> Output:
        from pyramid_solitaire.moderation.operator import parsed
        from pyramid_solitaire.wire.names import parse_name

        operator.name = parsed(parse_name, by, "--by")
        action, outcome = await work(operator.noting(note), **arguments)
        if action.number is None:
            return Output(action, [f"{outcome}. Nothing had to change."])
        return Output(action, [f"{outcome}.", f"To take this back: actions undo {action.number}"])

    note = click.option("--note", metavar="TEXT", help="Why, for the record.")
    by = click.option(
        "--by",
        metavar="NAME",
        envvar=["SUDO_USER", "USER"],
        default="shell",
        help="Who, for the record; your login name if not given.",
    )
    return note(by(operator_command(act)))


def id_from_link(typed: str) -> str:
    """Takes an id, or a link that ends in one."""
    return typed.strip().partition("?")[0].rstrip("/").rpartition("/")[2]


def action_line(action: "OperatorAction") -> str:
    changes = ", ".join(
        f"{name}: {action.before[name]!r} -> {value!r}"
        for name, value in action.after.items()
        if value != action.before[name]
    )
    command = f"{action.command} {action.undoes}" if action.undoes else action.command
    about = f"{action.subject} {action.subject_id}"
    by = action.operator_name and f"by {action.operator_name}"
    return tab_separated(
        action.number, minute(action.at), command, about, changes, *filter(None, [action.note, by])
    )


def tab_separated(*cells: object) -> str:
    """No name or title can contain a tab."""
    return "\t".join(map(str, cells))


def minute(timestamp: str) -> str:
    return timestamp[:16].replace("T", " ")


def sections(lines_by_heading: dict[str, list[str]]) -> Iterator[str]:
    """Leaves out the empty ones."""
    for heading, lines in lines_by_heading.items():
        yield from [f"\n{heading}:", *lines] if lines else []


def _run(settings: Settings, work: Work, arguments: dict[str, Any]) -> Output:
    from pyramid_solitaire.moderation.operator import open_operator
    from pyramid_solitaire.wire.errors import RefusalError

    async def run(url: str) -> Output:
        async with open_operator(url) as operator:
            operator.redis_url = settings.redis_url or stores.embedded.redis.url
            return await work(operator, **arguments)

    stores = Stores(settings, redis=False)
    stores.require_data()
    with stores.running() as running, checked_postgres(running) as url:
        asyncio.run(_require_current_schema(url))
        try:
            return asyncio.run(run(url))
        except RefusalError as error:
            raise click.ClickException(f"{error}.") from error


async def _require_current_schema(database_url: str) -> None:
    """Only `migrate`, `serve` and `restore` change the schema."""
    from pyramid_solitaire.infra.postgres.backup import schema_revision
    from pyramid_solitaire.infra.postgres.connections import connect
    from pyramid_solitaire.infra.postgres.revisions import LATEST_REVISION

    connection = await connect(database_url)
    try:
        found = await schema_revision(connection)
    finally:
        await connection.close()
    if found != LATEST_REVISION:
        raise click.ClickException(
            f"The database is at schema {found or 'none'} and this release at {LATEST_REVISION}. "
            "Use the release that serves it, or run `pyramid-solitaire migrate` first."
        )
