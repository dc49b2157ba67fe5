"""`recurlab info`."""

import click

from recurlab.cli.options import json_flag
from recurlab.cli.output import print_result


@click.command()
@json_flag
def info(as_json: bool) -> None:
    """Show the versions, the cores and the instruction set chosen."""
    from recurlab.bench.machine import describe_machine

    machine = describe_machine()
    lines = (f"{name.replace('_', ' '):<18}{value}" for name, value in machine.items())
    print_result(as_json, machine, "\n".join(lines))
