"""Prints, as JSON, what is public in the tree that it is run in, apart from the two documents.

Each name has the facts that its users rely on. Annotations are not among them: a wire field's
type is held by the documents, and how Python spells it may change.
"""

import argparse
import dataclasses
import inspect
import json
import os
import pkgutil
import re
import tomllib
from enum import Enum
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import click
import msgspec
from platformdirs import user_data_path
from prometheus_client import REGISTRY
from prometheus_client.metrics import MetricWrapperBase

from pyramid_client import AsyncClient, Client
from pyramid_solitaire.settings import Settings
from pyramid_solitaire.wire import errors

PACKAGES = {"pyramid_solitaire": Path("service"), "pyramid_client": Path("clients/python/src")}
PROTOCOLS = {"__enter__", "__exit__", "__aenter__", "__aexit__", "__iter__", "__aiter__"}


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] in PACKAGES


def sources(folder, pattern):
    for file in sorted(folder.rglob(pattern)):
        if not {"generated", "test", "testing"} & {*file.parts, *file.name.split(".")}:
            yield file, file.read_text(encoding="utf-8")


def found_in(folder, pattern, expression):
    texts = (text for _, text in sources(folder, pattern))
    return sorted({hit for text in texts for hit in re.findall(expression, text, re.MULTILINE)})


def python_names():
    for package, folder in PACKAGES.items():
        for file, text in sources(folder / package, "*.py"):
            if re.search(r"^__all__\b", text, re.MULTILINE):
                path = ".".join(file.relative_to(folder).with_suffix("").parts)
                module = import_module(path.removesuffix(".__init__"))
                for name in module.__all__:
                    yield from described(f"{module.__name__}.{name}", getattr(module, name))
    # `Operator` raises these, and their `code`s are the API's.
    for name, kind in inspect.getmembers(errors, inspect.isclass):
        if issubclass(kind, errors.RefusalError):
            yield from described(f"{errors.__name__}.{name}", kind)
    # A client's namespaces exist only on an instance.
    for client in (Client(verify=False), AsyncClient(verify=False)):
        for name, value in vars(client).items():
            if not name.startswith("_"):
                path = f"pyramid_client.{type(client).__name__}.{name}"
                yield path, {}
                if is_ours(value):
                    yield from members(path, value, type(value))


def described(path, thing):
    if inspect.isclass(thing) and is_ours(thing):
        yield path, class_facts(thing)
        yield from members(path, thing, thing)
    elif inspect.isroutine(thing):
        awaited = inspect.iscoroutinefunction(thing)
        yield path, {"parameters": parameters(thing), "awaited": awaited}
    elif isinstance(thing, str | int):
        yield path, {"value": spelt(thing)}
    else:
        yield path, {}


def members(path, owner, kind):
    ours = {name for base in kind.__mro__ if is_ours(base) for name in vars(base)}
    fields = getattr(kind, "__struct_fields__", ()) or getattr(kind, "__dataclass_fields__", ())
    for name in sorted(ours - set(fields)):
        if name in PROTOCOLS or not name.startswith("_"):
            yield from described(f"{path}.{name}", getattr(owner, name))


def class_facts(kind):
    bases = [
        base.__name__
        for base in kind.__mro__[1:]
        if not base.__name__.startswith("_")
        and (issubclass(base, Exception) or base in (tuple, str, int, msgspec.Struct))
    ]
    facts = {"bases": bases}
    has_fields = issubclass(kind, msgspec.Struct | tuple) or dataclasses.is_dataclass(kind)
    if not issubclass(kind, Enum) and (has_fields or is_ours(kind.__init__)):
        facts["parameters"] = parameters(kind)
    return facts


def parameters(function):
    defaults, inherited = {}, set()
    if inspect.isclass(function) and issubclass(function, msgspec.Struct):
        inherited = set(function.__struct_fields__) - set(inspect.get_annotations(function))
        names, values = function.__struct_fields__, function.__struct_defaults__
        made = zip(reversed(names), reversed(values), strict=False)
        defaults = {name: value.factory() for name, value in made if hasattr(value, "factory")}
    listed = []
    for name, parameter in inspect.signature(function).parameters.items():
        if name != "self":
            listed.append({"name": name, "kind": parameter.kind.description})
            if parameter.default is not parameter.empty:
                listed[-1]["default"] = spelt(defaults.get(name, parameter.default))
            if name in inherited:
                listed[-1]["inherited"] = True
    return listed


def spelt(value):
    """An enum's member counts as its value. An object's own fields are listed with its class."""
    plain = value.value if isinstance(value, Enum) else value
    return f"{type(plain).__name__}()" if is_ours(plain) else repr(plain)


def commands():
    for project in (Path("pyproject.toml"), Path("clients/python/pyproject.toml")):
        for name, target in tomllib.loads(project.read_text())["project"]["scripts"].items():
            main = pkgutil.resolve_name(target)
            if isinstance(main, click.Command):
                yield from click_commands(name, main, None)
            else:
                yield from argparse_command(name, parser_of(main))
                # Playing has a parser of its own, and any command's name leads to the others'.
                with patch("sys.argv", [name, "board"]):
                    yield from subcommands(name, parser_of(main))


def click_commands(path, command, parent):
    context = click.Context(command, parent, **command.context_settings)
    arguments, flags = [], {}
    for parameter in command.get_params(context):
        info = parameter.to_info_dict()
        facts = {"required": parameter.required, "default": info["default"], "takes": info["nargs"]}
        if choices := info["type"].get("choices"):
            facts["choices"] = list(choices)
        if isinstance(parameter, click.Argument):
            arguments.append(facts)
        else:
            facts["takes"] = 0 if parameter.is_flag else parameter.nargs
            flags |= dict.fromkeys(parameter.opts + parameter.secondary_opts, facts)
    yield from command_names(path, arguments, flags)
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from click_commands(f"{path} {name}", command.get_command(context, name), context)


def subcommands(path, parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, command in action.choices.items():
                yield from argparse_command(f"{path} {name}", command)
                yield from subcommands(f"{path} {name}", command)


def argparse_command(path, parser):
    arguments, flags = [], {}
    for action in parser._actions:
        takes = 1 if action.nargs in (None, "?") else action.nargs
        facts = {"required": action.required, "default": action.default, "takes": takes}
        if action.choices:
            facts["choices"] = list(action.choices)
        if action.option_strings:
            flags |= dict.fromkeys(action.option_strings, facts)
        else:
            arguments.append(facts)
    yield from command_names(path, arguments, flags)


def parser_of(main):
    """Runs a program up to where it would read its arguments."""

    class ReachedError(Exception):
        pass

    def stop(parser, *_):
        raise ReachedError(parser)

    with patch.multiple(argparse.ArgumentParser, parse_args=stop, parse_intermixed_args=stop):
        try:
            main()
        except ReachedError as reached:
            return reached.args[0]


def command_names(path, arguments, flags):
    inputs = {f"argument {place}": facts for place, facts in enumerate(arguments, 1)} | flags
    yield path, {"needs": [name for name, facts in inputs.items() if facts["required"]]}
    for name, facts in inputs.items():
        yield f"{path} {name}", {key: value for key, value in facts.items() if key != "required"}


def settings():
    schema = Settings.model_json_schema()
    for field in schema["properties"].values():
        del field["title"]
        field.pop("description", None)
    folder = Settings().data_dir.relative_to(user_data_path())
    schema["properties"]["data_dir"]["default"] = f"<user data>/{folder}"
    yield "Settings", {"schema": schema}
    prefix = Settings.model_config["env_prefix"]
    variables = {f"{prefix}{name}".upper() for name in Settings.model_fields}
    for package, folder in PACKAGES.items():
        variables.update(found_in(folder / package, "*.py", r'"(PYRAMID_[A-Z_]+)"'))
    yield from ((name, {}) for name in sorted(variables))


def metrics():
    import_module("pyramid_solitaire.bootstrap")
    for collector in REGISTRY._collector_to_names:
        if isinstance(collector, MetricWrapperBase):
            (metric,) = collector.describe()
            yield metric.name, {"type": metric.type, "labels": list(collector._labelnames)}


def bare(names):
    return ((name, {}) for name in names)


def main():
    for name in [name for name in os.environ if name.startswith("PYRAMID_")]:
        del os.environ[name]  # They would show as defaults.
    web = Path("clients/web/src")
    targets = re.findall(r"^([\w-]+):.*## ", Path("Makefile").read_text(), re.MULTILINE)
    groups = {
        "python": python_names(),
        "command": commands(),
        "setting": settings(),
        "metric": metrics(),
        "make": bare(targets),
        "address": bare(found_in(web, "*.ts*", r'^\s*"(/[^"]*)":')),
        "fragment": bare(found_in(web, "*.ts*", r'"(#\w+=)"')),
        "storage": bare(found_in(web, "*.ts*", r'"(pyramid\.[\w.]+)"')),
    }
    lines = [
        f"{json.dumps(f'{group} {name}')}: {json.dumps(facts)}"
        for group, names in groups.items()
        for name, facts in dict(names).items()
    ]
    print("{\n" + ",\n".join(lines) + "\n}")  # A name a line, so that it can be searched.


if __name__ == "__main__":
    main()
