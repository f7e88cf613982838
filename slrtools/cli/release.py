"""``slr release``."""

from typing import TYPE_CHECKING

import click

from slrtools.cli.options import course_option

if TYPE_CHECKING:
    from slrtools.course.directory import Course
    from slrtools.course.release.variants import VariantSet


@click.command()
@click.argument("homework")
@click.option("--redraw", is_flag=True, help="Draw new data. Only while no student has the old.")
@course_option
def release(homework: str, redraw: bool, course: "Course") -> None:
    """Write the notebook to hand out, after validating its keys."""
    from slrtools.course.release.generation import release_homework

    is_first = not any(course.get_variants_path(name).exists() for name in course.list_homeworks())
    released = release_homework(course, homework, redraw=redraw)
    if released.variant_set:
        print_variant_set(released.variant_set)
    for warning in released.warnings:
        click.secho(str(warning), fg="yellow")
    for notebook in released.notebooks:
        click.echo(f"Hand out {notebook}")
    if is_first and released.variant_set and not course.settings.book_url:
        click.echo(
            "Feedback will name the section of the book to read. For it to link there too, "
            "publish the book and set book_url in course.toml."
        )


def print_variant_set(variant_set: "VariantSet") -> None:
    variant_count = len(variant_set.frozen.variants)
    if variant_set.is_new:
        click.echo(f"Drew {variant_count} variants of the data.")
    else:
        hint = "slr release --redraw draws anew"
        click.echo(f"Kept the {variant_count} variants released before ({hint}).")
    click.echo("On each, the model solution earns every mark and a blank earns none.")
    for ambiguity in variant_set.ambiguities:
        click.secho(f"Take care: for some students, {ambiguity}.", fg="yellow")
