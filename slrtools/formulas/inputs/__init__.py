"""Convert arguments to float arrays, or raise an `InputError` with the cause and the remedy.

floats    conversion of lists, arrays and pandas columns
checks    validation of one argument: a column, a number, a level, a choice or a seed
pairing   pairing of x with y, given as values or as the columns of a table
labels    whether a column's label and units still apply
"""

from slrtools.formulas.inputs.checks import (
    create_generator,
    elementwise,
    require_choice,
    validate_column,
    validate_integer,
    validate_number,
    validate_numbers,
    validate_positive,
    validate_proportion,
)
from slrtools.formulas.inputs.error import InputError, format_count, format_names
from slrtools.formulas.inputs.pairing import (
    PairedColumns,
    VariableNames,
    find_column,
    pair_columns,
    pair_finite_columns,
)

__all__ = [
    "InputError",
    "PairedColumns",
    "VariableNames",
    "create_generator",
    "elementwise",
    "find_column",
    "format_count",
    "format_names",
    "pair_columns",
    "pair_finite_columns",
    "require_choice",
    "validate_column",
    "validate_integer",
    "validate_number",
    "validate_numbers",
    "validate_positive",
    "validate_proportion",
]
