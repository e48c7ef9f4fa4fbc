"""Printing timings as the docs show them."""


def print_columns(unit, columns, cell):
    """`columns` has each heading's figures by name, and `cell` words one figure."""
    print(f"| {unit} | {' | '.join(columns)} |\n| --- |" + " ---: |" * len(columns))
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(cell(column[name]) for column in columns.values())} |")


def print_milliseconds(by_size):
    columns = {f"{size:,} photos": column for size, column in by_size.items()}
    print_columns("ms", columns, lambda seconds: f"{1000 * seconds:,.0f}")
