import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("vignettes", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                ("left_start", models.PositiveIntegerField(blank=True, null=True)),
                ("left_end", models.PositiveIntegerField(blank=True, null=True)),
                ("right_start", models.PositiveIntegerField(blank=True, null=True)),
                ("right_end", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "sign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="suggestion",
                        serialize=False,
                        to="vignettes.sign",
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("label", models.CharField(max_length=20)),
                ("confidence", models.FloatField(db_index=True)),
                (
                    "seen_in_training",
                    models.BooleanField(default=False, help_text="The encoder learnt from this very text."),
                ),
                ("ranking", models.JSONField(default=list, help_text="[class, probability] pairs, best first.")),
                (
                    "neighbours",
                    models.JSONField(default=list, help_text="[text digest, sign start, class, similarity] rows."),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Annotator",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=160, unique=True)),
                (
                    "user",
                    models.OneToOneField(
                        blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("description", models.CharField(max_length=200)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone", models.DateTimeField(blank=True, null=True)),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="batches", to="annotation.annotator"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "batches",
            },
        ),
        migrations.CreateModel(
            name="FindingKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("imported", "Imported"),
                            ("accepted", "Accepted from a suggestion"),
                            ("chosen", "Chosen"),
                            ("blind", "Blind"),
                            ("adjudicated", "Adjudicated"),
                        ],
                        max_length=11,
                    ),
                ),
                ("decisive", models.BooleanField(default=False, help_text="A reviewer's key, or gold from a file.")),
                (
                    "section",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("basic", "basic"),
                            ("complaint", "complaint"),
                            ("history", "history"),
                            ("vitals", "vitals"),
                            ("examination", "examination"),
                            ("diagnostic", "diagnostic"),
                            ("laboratory", "laboratory"),
                            ("other", "other"),
                        ],
                        max_length=11,
                    ),
                ),
                ("complete", models.BooleanField(help_text="Whether the rows are all of the findings here.")),
                ("rows", models.JSONField(blank=True, default=list)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "annotator",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="keys",
                        to="annotation.annotator",
                    ),
                ),
                (
                    "vignette",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="keys", to="vignettes.vignette"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("comment", models.TextField(blank=True)),
                (
                    "request",
                    models.UUIDField(
                        blank=True, help_text="Chosen by the sender, so that a resend adds nothing.", null=True
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("resolved", models.DateTimeField(blank=True, null=True)),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="flags", to="annotation.annotator"
                    ),
                ),
                (
                    "sign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="flags", to="vignettes.sign"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.PositiveSmallIntegerField(choices=[(1, "Annotator"), (2, "Reviewer"), (3, "Admin")])),
                ("invitee", models.CharField(blank=True, max_length=80)),
                ("digest", models.CharField(max_length=32, unique=True)),
                ("expires", models.DateTimeField()),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="vignettes.corpus"
                    ),
                ),
                (
                    "sender",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SignClass",
            fields=[
                ("name", models.SlugField(max_length=20, primary_key=True, serialize=False)),
                ("function", models.CharField(max_length=12)),
                ("level", models.CharField(max_length=12)),
                ("category", models.CharField(max_length=12)),
                ("meaning", models.CharField(help_text="A few words, shown in the picker.", max_length=80)),
                ("definition", models.TextField()),
                (
                    "example",
                    models.CharField(blank=True, help_text="Put the conjoins in square brackets.", max_length=300),
                ),
                (
                    "like",
                    models.CharField(
                        choices=[
                            ("CCV", "CCV"),
                            ("CMN1", "CMN1"),
                            ("CLN", "CLN"),
                            ("CIN", "CIN"),
                            ("CMN2", "CMN2"),
                            ("CMN3", "CMN3"),
                            ("CMV1", "CMV1"),
                            ("CLV", "CLV"),
                            ("CMV2", "CMV2"),
                            ("CMV3", "CMV3"),
                            ("CMV4", "CMV4"),
                            ("CMV5", "CMV5"),
                            ("CMV6", "CMV6"),
                            ("CLA", "CLA"),
                            ("CMA1", "CMA1"),
                            ("CMA2", "CMA2"),
                            ("CPA", "CPA"),
                            ("CMAdv", "CMAdv"),
                            ("CLP", "CLP"),
                            ("CMP", "CMP"),
                            ("CLQ", "CLQ"),
                            ("CMM1", "CMM1"),
                            ("CMM2", "CMM2"),
                            ("COMB", "COMB"),
                            ("SMAdv1", "SMAdv1"),
                            ("SMAdv2", "SMAdv2"),
                            ("SMN", "SMN"),
                            ("SMA", "SMA"),
                            ("SCM", "SCM"),
                            ("SMM1", "SMM1"),
                            ("SMM2", "SMM2"),
                            ("NONE", "NONE"),
                        ],
                        max_length=20,
                        verbose_name="rewrites like",
                    ),
                ),
                ("position", models.PositiveIntegerField(default=32)),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.signclass",
                    ),
                ),
            ],
            options={
                "verbose_name": "class",
                "verbose_name_plural": "classes",
                "ordering": ["position", "name"],
            },
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                ("left_start", models.PositiveIntegerField(blank=True, null=True)),
                ("left_end", models.PositiveIntegerField(blank=True, null=True)),
                ("right_start", models.PositiveIntegerField(blank=True, null=True)),
                ("right_end", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "sign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="standing",
                        serialize=False,
                        to="vignettes.sign",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Needs more labels"),
                            ("conflict", "Conflict"),
                            ("agreed", "Agreed"),
                            ("decided", "Decided"),
                        ],
                        db_index=True,
                        max_length=8,
                    ),
                ),
                (
                    "conjoins_disputed",
                    models.BooleanField(default=False, help_text="The class is agreed, but not its conjoins."),
                ),
                (
                    "gold",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.signclass",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("done", "Done"), ("skipped", "Skipped")],
                        default="open",
                        max_length=7,
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("worked", models.DateTimeField(blank=True, null=True, verbose_name="last worked on")),
                (
                    "annotator",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to="annotation.annotator",
                    ),
                ),
                (
                    "vignette",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="vignettes.vignette",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["annotator", "state"], name="annotation__annotat_60f6a4_idx")],
                "constraints": [models.UniqueConstraint(fields=("vignette", "annotator"), name="one_assignment_each")],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.PositiveSmallIntegerField(choices=[(1, "Annotator"), (2, "Reviewer"), (3, "Admin")])),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="vignettes.corpus"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("corpus", "user"), name="one_role_per_corpus")],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                (
                    "subject",
                    models.CharField(
                        choices=[
                            ("class", "class"),
                            ("conjoins", "conjoins"),
                            ("finding", "finding"),
                            ("technique", "technique"),
                            ("system", "system"),
                            ("location", "location"),
                            ("qualifiers", "qualifiers"),
                            ("polarity", "polarity"),
                            ("rewrite", "rewrite"),
                        ],
                        max_length=10,
                    ),
                ),
                ("category", models.CharField(blank=True, max_length=60)),
                ("text", models.TextField(blank=True)),
                ("rewrite", models.TextField(blank=True, help_text="The simple sentence that is wrong.")),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="notes", to="annotation.annotator"
                    ),
                ),
                (
                    "vignette",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="notes",
                        to="vignettes.vignette",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["vignette", "start"], name="annotation__vignett_3d342f_idx")],
            },
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("left_start", models.PositiveIntegerField(blank=True, null=True)),
                ("left_end", models.PositiveIntegerField(blank=True, null=True)),
                ("right_start", models.PositiveIntegerField(blank=True, null=True)),
                ("right_end", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("imported", "Imported"),
                            ("accepted", "Accepted from a suggestion"),
                            ("chosen", "Chosen"),
                            ("blind", "Blind"),
                            ("adjudicated", "Adjudicated"),
                        ],
                        max_length=11,
                    ),
                ),
                (
                    "decisive",
                    models.BooleanField(default=False, help_text="A reviewer's decision, or gold from a file."),
                ),
                (
                    "request",
                    models.UUIDField(
                        blank=True, help_text="Chosen by the sender, so that a resend adds nothing.", null=True
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "annotator",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="labels",
                        to="annotation.annotator",
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="labels",
                        to="annotation.batch",
                    ),
                ),
                (
                    "replaces",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="replaced_by",
                        to="annotation.label",
                    ),
                ),
                (
                    "sign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="labels",
                        to="vignettes.sign",
                    ),
                ),
                (
                    "sign_class",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.signclass",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["sign", "annotator"], name="annotation__sign_id_e77c59_idx"),
                    models.Index(condition=models.Q(("sign_class", None)), fields=["annotator"], name="withdrawals"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("request__isnull", False)), fields=("request",), name="one_row_per_request"
                    )
                ],
            },
        ),
    ]
