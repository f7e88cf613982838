"""``slr book``"""

import gc
from pathlib import Path

import click


@click.command()
@click.option("--pdf", is_flag=True, help="Also print the book to book.pdf.")
@click.option(
    "--out",
    "output_directory",
    type=click.Path(file_okay=False, path_type=Path),
    default="_build",
    show_default=True,
    help="The directory to build in.",
)
@click.option(
    "--page", "page_name", metavar="NAME", help="Build one page alone, such as 03 or notation."
)
@click.option(
    "--screenshots",
    "viewport_name",
    type=click.Choice(["wide", "phone"]),
    help="With --page, also save screenshots of the page.",
)
def book(
    pdf: bool, output_directory: Path, page_name: str | None, viewport_name: str | None
) -> None:
    """Build the book. Any warning is an error."""
    if pdf and page_name:
        raise click.UsageError("--pdf prints the whole book, so it cannot go with --page.")
    if viewport_name and not page_name:
        raise click.UsageError("--screenshots needs --page.")

    gc.set_threshold(200_000)  # Sphinx allocates many objects, and few become garbage.
    from slrtools.publishing.site import build_site, find_source_directory

    source_directory = find_source_directory(Path.cwd())
    output_directory = output_directory.resolve()
    if page_name is None:
        html_directory = build_site(source_directory, output_directory)
        click.echo(html_directory / "index.html")
        if pdf:
            from slrtools.publishing.pdf import write_pdf

            write_pdf(source_directory, html_directory, output_directory / "book.pdf")
            click.echo(output_directory / "book.pdf")
        return

    from slrtools.publishing.preview import build_page, take_screenshots

    preview_directory = output_directory / "preview"
    html_path = build_page(source_directory, page_name, preview_directory)
    click.echo(html_path)
    if viewport_name:
        for path in take_screenshots(html_path, viewport_name, preview_directory / viewport_name):
            click.echo(path)
