"""The site's classes: the built-in scheme, as the team has changed it."""

from dataclasses import fields

from django.db import models

from annotation.scheme import BUILT_IN, ClassDef, Scheme, scheme_of
from vignettes.prepared import prepared


@prepared
def _merges() -> models.QuerySet:
    return SignClass.objects.values_list("name", "merged_into")


class SignClassQuerySet(models.QuerySet["SignClass"]):
    def in_use(self) -> "SignClassQuerySet":
        return self.filter(merged_into=None)

    def scheme(self) -> Scheme:
        names = [field.name for field in fields(ClassDef)]
        return scheme_of(ClassDef(*row) for row in self.in_use().values_list(*names))

    def current_names(self) -> dict[str, str]:
        """Every class's name, with the name that it goes by after merges."""
        merges = dict(_merges())

        def follow(name: str) -> str:
            return follow(into) if (into := merges[name]) else name

        return {name: follow(name) for name in merges}

    def known_as(self, name: str) -> list[str]:
        """The class, and those that have been merged into it."""
        return [given for given, current in self.current_names().items() if current == name]


class SignClass(models.Model):
    """A class is never deleted or renamed. Merging one leaves its labels as they were given."""

    name = models.SlugField(primary_key=True, max_length=20)
    function = models.CharField(max_length=12)
    level = models.CharField(max_length=12)
    category = models.CharField(max_length=12)
    meaning = models.CharField(max_length=80, help_text="A few words, shown in the picker.")
    definition = models.TextField()
    example = models.CharField(max_length=300, blank=True, help_text="Put the conjoins in square brackets.")
    like = models.CharField("rewrites like", max_length=20, choices=[(name, name) for name in BUILT_IN])
    position = models.PositiveIntegerField(default=len(BUILT_IN))
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")

    objects = SignClassQuerySet.as_manager()

    class Meta:
        ordering = ["position", "name"]
        verbose_name = "class"
        verbose_name_plural = "classes"

    def __str__(self) -> str:
        return self.name
