"""Single-row reads and writes for the statements that every move makes.

For these, the ORM spends several times longer building the query than the database does running
it. Fields still convert their own values. Names go unquoted and `save` is never called, so the
models used here stay plain, which a test checks.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

M = TypeVar("M", bound=Model)


def get(model: type[M], clauses: str, values: Sequence[Any]) -> M | None:
    """The first row of `SELECT ... FROM <the model's table> <clauses>`."""
    return get_with(model, "NULL", clauses, values)[0]


def get_with(
    model: type[M], extra: str, clauses: str, values: Sequence[Any]
) -> tuple[M | None, Any]:
    """Returns the row as `get` does, and the value of `extra` from the same statement."""
    connection, (columns, converters) = connections[DEFAULT_DB_ALIAS], _reading(model)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {columns}, {extra} FROM {model._meta.db_table} {clauses}", values)
        *row, value = cursor.fetchone() or [None]
    if not row:
        return None, None
    for index, column, convert in converters:
        row[index] = convert(row[index], column, connection)
    return model.from_db(DEFAULT_DB_ALIAS, (), row), value


def insert(row: Model) -> None:
    """Inserts the row, without setting its `id` to the new one."""
    values = {name: getattr(row, name) for name in _fields(type(row)) if name != "id"}
    marks = ", ".join(["%s"] * len(values))
    _write(type(row), f"INSERT INTO {{}} ({', '.join(values)}) VALUES ({marks})", values)


def update(model: type[Model], changes: dict[str, Any], **where: Any) -> bool:
    """Updates the rows that match `where`, and returns whether there were any."""
    assignments = ", ".join(f"{name} = %s" for name in changes)
    given = {name: value for name, value in where.items() if value is not None}
    conditions = " AND ".join(name + (" = %s" if name in given else " IS NULL") for name in where)
    return _write(model, f"UPDATE {{}} SET {assignments} WHERE {conditions}", changes, given)


def _write(model: type[Model], statement: str, *groups: dict[str, Any]) -> bool:
    connection, fields = connections[DEFAULT_DB_ALIAS], _fields(model)
    values = [
        fields[name].get_db_prep_save(value, connection)
        for group in groups
        for name, value in group.items()
    ]
    with connection.cursor() as cursor:
        cursor.execute(statement.format(model._meta.db_table), values)
        return bool(cursor.rowcount)


@cache
def _fields(model: type[Model]) -> dict[str, Any]:
    return {field.attname: field for field in model._meta.concrete_fields}


@cache
def _reading(model: type[Model]) -> tuple[str, list[tuple[int, Any, Any]]]:
    connection, table = connections[DEFAULT_DB_ALIAS], model._meta.db_table
    columns = [field.get_col(table) for field in _fields(model).values()]
    names = ", ".join(f"{table}.{column.target.column}" for column in columns)
    converters = [
        (index, column, convert)
        for index, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]
    return names, converters
