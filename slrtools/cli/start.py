"""``slr start``"""

from pathlib import Path

import click


@click.command()
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=8888,
    show_default=True,
    help="The port to try first.",
)
@click.option("--no-browser", is_flag=True, help="Print the URL without opening it.")
def start(port: int, no_browser: bool) -> None:
    """Open the book and its notebooks in JupyterLab.

    Your copies of the notebooks go in workspace/, and are never overwritten.
    """
    from slrtools.publishing.lab import populate_workspace, serve_jupyterlab
    from slrtools.publishing.site import build_site, find_source_directory

    working_directory = Path.cwd()
    workspace_directory = working_directory / "workspace"
    source_directory = find_source_directory(working_directory)
    html_directory = build_site(source_directory, working_directory / "_build")
    populate_workspace(html_directory, workspace_directory)
    serve_jupyterlab(
        html_directory,
        workspace_directory,
        port=port,
        open_browser=not no_browser,
        on_ready=_print_urls,
    )


def _print_urls(lab_url: str, book_url: str) -> None:
    click.echo(f"JupyterLab: {lab_url}\nThe book:   {book_url}\nPress Ctrl+C twice to stop.")
