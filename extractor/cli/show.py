from pathlib import Path

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import say, say_data, warn
from extractor.cli.options import format_option, path_argument, reads_source, warn_of_unreadable


@click.command("show", short_help="Print a class, function, method or module, and who uses it.")
@click.argument("name")
@path_argument
@format_option("text", "json", "mermaid")
@reads_source
def command(name: str, path: Path, output_format: str, reading: ReadOptions) -> None:
    """Print what NAME is, what it uses, who uses it, and how complete that list is.

    A class comes with its role, ancestors and descendants. A function or method comes with its
    callers, callees and overrides. A module comes with its contents, imports and importers.
    A route, command or task comes with its guards, the calls below it and the tables they touch.

    NAME is a qualified, public or short name, or UNIT:NAME where two units have the same one.
    It may be a base outside the workspace. Among namesakes, those at or below PATH are preferred.

    \b
    Examples:
      system-model show Refused
      system-model show Exception          every error, and who raises or catches the base
      system-model show Cart.total
      system-model show "POST /items/"
      system-model show shop.Cart --format mermaid
    """
    from extractor.commands.show import show
    from extractor.graph.code_profile import CodeProfile
    from extractor.graph.handling import HandlerProfile
    from extractor.render.json import to_json
    from extractor.render.show import profile_mermaid, profile_text
    from extractor.render.show_code import code_mermaid, code_text
    from extractor.render.show_handler import handler_mermaid, handler_text

    profile, known, warning = show(name, path, reading)
    warn_of_unreadable(known.graph.model)
    if warning:
        warn(warning)
    if output_format == "json":
        say_data(to_json(profile))
    elif isinstance(profile, HandlerProfile):
        say(handler_text(profile) if output_format == "text" else handler_mermaid(profile))
    elif isinstance(profile, CodeProfile):
        say(code_text(profile, known) if output_format == "text" else code_mermaid(profile))
    else:
        say(
            profile_text(profile, known)
            if output_format == "text"
            else profile_mermaid(profile, known.graph)
        )
