"""The texts. A vignette's text, split and signs never change once it is imported."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db import connection, models
from django.db.models import Exists, OuterRef
from django.dispatch import Signal

from vignettes import document
from vignettes.marking import MAX_ID, SPLITS

MAX_NAME = 100

# Sent with `corpus` once new vignettes are stored; the pipeline answers by analysing them.
vignettes_added = Signal()


class Corpus(models.Model):
    name = models.CharField(max_length=MAX_NAME, unique=True)
    is_starter = models.BooleanField(default=False, editable=False)
    blind_test = models.BooleanField("label the test split without suggestions", default=True)
    overlap = models.PositiveSmallIntegerField("annotators for each shared vignette", default=1)
    overlap_share = models.PositiveSmallIntegerField("percentage of vignettes that are shared", default=100)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["is_starter", "name"]
        verbose_name_plural = "corpora"

    def __str__(self) -> str:
        return self.name

    def wanted_for(self, digest: str) -> int:
        """How many annotators a text gets. Raising the share only adds to the shared vignettes."""
        return self.overlap if int(digest[8:16], 16) % 100 < self.overlap_share else 1


class VignetteQuerySet(models.QuerySet["Vignette"]):
    def held_out(self) -> "VignetteQuerySet":
        return self.filter(split="test")

    def trainable(self) -> "VignetteQuerySet":
        """A text that is held out in any corpus is trained and tuned on in none."""
        twins = Vignette.objects.held_out().filter(digest=OuterRef("digest"))
        return self.filter(~Exists(twins))

    def lock(self) -> None:
        """Keep other writers off these vignettes until the transaction ends. SQLite has only one writer anyway."""
        if connection.features.has_select_for_update:
            list(self.select_for_update(no_key=True).order_by("pk").values_list("pk"))

    def hold(self, digests: Collection[str]) -> set[str]:
        """Which of these texts the site has. They cannot be purged until the transaction ends."""
        found = self.filter(digest__in=digests)
        found.lock()
        return set(found.values_list("digest", flat=True))

    def revise(self) -> None:
        revise(self.values_list("pk", flat=True))


class Vignette(models.Model):
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="vignettes")
    source_id = models.CharField(max_length=MAX_ID)
    digest = models.CharField(max_length=32, db_index=True)
    split = models.CharField(max_length=5, choices=[(name, name) for name in SPLITS])
    wanted = models.PositiveSmallIntegerField("annotators wanted", default=1)
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each label, key or mended sentence break.")
    extra = models.JSONField("source columns", default=dict, blank=True)
    text = models.TextField()

    objects = VignetteQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "source_id"], name="one_vignette_per_id")]

    def __str__(self) -> str:
        return self.source_id

    @property
    def is_blind(self) -> bool:
        """Whether it is labelled with no help from the model."""
        return self.split == "test" and self.corpus.blind_test


class Sentence(models.Model):
    vignette = models.ForeignKey(Vignette, models.CASCADE, related_name="sentences")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"sentence at {self.start}–{self.end}"


class Sign(models.Model):
    vignette = models.ForeignKey(Vignette, models.CASCADE, related_name="signs", db_index=False)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    type = models.CharField(max_length=9, choices=[(name, name) for name in document.SIGN_TYPES])

    class Meta:
        constraints = [models.UniqueConstraint(fields=["vignette", "start"], name="one_sign_per_place")]

    def __str__(self) -> str:
        return f"{self.type} at {self.start}"


def revise(keys: Iterable[int]) -> None:
    """Note that what is known of these vignettes is changing, which locks them until the transaction ends.

    Taking them in order keeps two writers from each waiting for the other.
    """
    sql = f"UPDATE {Vignette._meta.db_table} SET revision = revision + 1 WHERE id = %s"
    with connection.cursor() as cursor:
        cursor.executemany(sql, [(key,) for key in sorted(set(keys))])


def bare_documents(vignettes: Sequence[Vignette]) -> list[document.Document]:
    """Each vignette's text, sentences and signs, in two queries."""
    ids = [vignette.pk for vignette in vignettes]
    sentences = by_vignette(Sentence.objects.filter(vignette__in=ids).values_list("vignette", "start", "end"))
    signs = by_vignette(Sign.objects.filter(vignette__in=ids).values_list("vignette", "start", "end", "type"))
    return [
        document.Document(
            vignette.text,
            vignette.source_id,
            vignette.split,
            [document.Sentence(*row) for row in sorted(sentences[vignette.pk])],
            [document.Sign(*row) for row in sorted(signs[vignette.pk])],
            extra=vignette.extra,
        )
        for vignette in vignettes
    ]


def by_vignette(rows: Iterable[tuple]) -> defaultdict[int, list[tuple]]:
    """Group rows whose first value is a vignette's key, without that value."""
    grouped = defaultdict(list)
    for row in rows:
        grouped[row[0]].append(row[1:])
    return grouped
