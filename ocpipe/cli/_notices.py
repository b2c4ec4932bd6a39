"""What a command met in its input that the user should know of."""

from collections import Counter

import click


def show_notices(notices: Counter[str]) -> None:
    for notice, count in notices.most_common():
        click.echo(f"{notice} ({count:,})", err=True)
