"""Changing the scheme. Callers check that the user is a site admin."""

from django.core.exceptions import ValidationError
from django.db import transaction

from annotation.gold import resettle
from annotation.models import Label, SignClass
from annotation.scheme import BUILT_IN
from vignettes.marking import BadInputError
from vignettes.models import Sign

LEVELS = tuple(dict.fromkeys(definition.level for definition in BUILT_IN.values()))
CATEGORIES = tuple(dict.fromkeys(definition.category for definition in BUILT_IN.values()))


def add_class(
    name: str, like: str, meaning: str, definition: str, example: str = "", level: str = "", category: str = ""
) -> SignClass:
    """It has the function of the built-in class that it rewrites like, and by default its level and category."""
    if like not in BUILT_IN:
        raise BadInputError("a new class must rewrite like a built-in one")
    if level not in ("", *LEVELS) or category not in ("", *CATEGORIES):
        raise BadInputError("the level and category must be among the scheme's")
    if not name[:1].isalpha():
        raise BadInputError("a class's name must start with a letter")
    if taken := SignClass.objects.filter(name__iexact=name).first():  # files and the picker ignore case
        raise BadInputError(f"there is a class {taken} already")
    model = BUILT_IN[like]
    new = SignClass(name, model.function, level or model.level, category or model.category, like=like)
    return edit_class(new, meaning, definition, example)


def edit_class(sign_class: SignClass, meaning: str, definition: str, example: str = "") -> SignClass:
    sign_class.meaning, sign_class.definition, sign_class.example = meaning, definition, example
    try:
        sign_class.full_clean()
    except ValidationError as fault:
        name, problems = next(iter(fault.message_dict.items()))
        raise BadInputError(f"{name}: {problems[0].rstrip('.')}") from None
    is_new = sign_class._state.adding
    sign_class.save(force_insert=is_new, update_fields=None if is_new else ["meaning", "definition", "example"])
    return sign_class


def merge(name: str, into: str) -> None:
    """From now on the class's labels count as the other's. They are stored as they were given."""
    with transaction.atomic():
        list(SignClass.objects.select_for_update(no_key=True))  # two merges at once could make a cycle
        scheme = SignClass.objects.scheme()
        if name == into or name not in scheme or into not in scheme:
            raise BadInputError("a merge needs two different classes that are both in use")
        if scheme[name].sides != scheme[into].sides:
            raise BadInputError(f"{name} and {into} have their conjoins in different places; relabel from Search")
        moved = SignClass.objects.known_as(name)
        SignClass.objects.filter(name=name).update(merged_into=into)
    _resettle(moved)


def unmerge(name: str) -> None:
    """Labels that were given as this class count as it again."""
    SignClass.objects.filter(name=name).update(merged_into=None)
    _resettle(SignClass.objects.known_as(name))


def _resettle(names: list[str]) -> None:
    resettle(Sign.objects.filter(pk__in=Label.objects.current().filter(sign_class__in=names).values("sign")))
