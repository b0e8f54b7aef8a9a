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
            name="Gazetteer",
            fields=[
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("finding", "finding"),
                            ("technique", "technique"),
                            ("system", "system"),
                            ("location", "location"),
                            ("qualifier", "qualifier"),
                        ],
                        max_length=10,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("added", models.JSONField(default=list)),
                ("removed", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("host", models.CharField(max_length=255)),
                ("pid", models.PositiveIntegerField()),
                ("heard", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Computed",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=32)),
                ("kind", models.CharField(max_length=100)),
                ("value", models.BinaryField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("digest", "kind"), name="one_value_per_text")],
            },
        ),
        migrations.CreateModel(
            name="ErrorSet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("system", models.CharField(max_length=40)),
                ("model", models.CharField(max_length=20)),
                ("split", models.CharField(max_length=5)),
                ("seen_in_training", models.BooleanField(help_text="The shipped encoder was trained on these texts.")),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="vignettes.corpus"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=200)),
                (
                    "function",
                    models.CharField(help_text="The dotted path of the function that does the work.", max_length=200),
                ),
                ("arguments", models.JSONField(default=dict)),
                ("only", models.CharField(blank=True, help_text="No two active jobs share this.", max_length=100)),
                ("priority", models.SmallIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=9,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("stage", models.CharField(blank=True, max_length=200)),
                ("progress", models.FloatField(default=0, help_text="The share of the stage that is done.")),
                ("log", models.TextField(blank=True)),
                ("outcome", models.TextField(blank=True, help_text="What came of it, in a sentence or two.")),
                ("link", models.CharField(blank=True, help_text="The page that shows what it made.", max_length=200)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished", models.DateTimeField(blank=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="jobs",
                        to="pipeline.worker",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("search", models.BooleanField(default=False)),
                ("seed", models.PositiveIntegerField(default=0)),
                (
                    "labels",
                    models.JSONField(
                        default=dict, help_text="What it learnt from: counts, a digest, and the newest rows."
                    ),
                ),
                (
                    "settings",
                    models.JSONField(
                        default=dict, help_text="The learner's features and settings for each type of sign."
                    ),
                ),
                ("scores", models.JSONField(default=dict, help_text="Its trial against the version that was live.")),
                ("checksum", models.CharField(max_length=64)),
                ("content", models.BinaryField()),
                ("corpora", models.ManyToManyField(related_name="versions", to="vignettes.corpus")),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "base_manager_name": "objects",
            },
        ),
        migrations.CreateModel(
            name="Analysis",
            fields=[
                (
                    "vignette",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="analysis",
                        serialize=False,
                        to="vignettes.vignette",
                    ),
                ),
                ("revision", models.PositiveIntegerField(help_text="The vignette's revision when it was analysed.")),
                (
                    "seen_in_training",
                    models.BooleanField(default=False, help_text="The shipped encoder was trained on this text."),
                ),
                (
                    "version",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.modelversion",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "analyses",
            },
        ),
        migrations.CreateModel(
            name="Promotion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="promotions",
                        to="pipeline.modelversion",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("corpus_count", models.PositiveIntegerField(help_text="How many corpora it was made from.")),
                ("summary", models.TextField(help_text="How many vignettes it used, and of how many.")),
                ("tables", models.JSONField()),
                ("corpora", models.ManyToManyField(related_name="reports", to="vignettes.corpus")),
                (
                    "job",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="report",
                        to="pipeline.job",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Template",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finding", models.TextField()),
                ("technique", models.TextField(blank=True)),
                ("system", models.TextField(blank=True)),
                ("location", models.TextField(blank=True)),
                ("qualifiers", models.JSONField(default=list)),
                (
                    "polarity",
                    models.CharField(
                        choices=[("present", "present"), ("absent", "absent"), ("uncertain", "uncertain")], max_length=9
                    ),
                ),
                ("confidence", models.FloatField(blank=True, null=True)),
                ("spans", models.JSONField(help_text="The row's offsets, as in corpus JSONL.")),
                (
                    "analysis",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="templates", to="pipeline.analysis"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("digest", models.CharField(max_length=32, unique=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("used", models.DateField(blank=True, null=True, verbose_name="last used")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Trace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveIntegerField(help_text="The vignette's revision when it was traced.")),
                (
                    "set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="traces", to="pipeline.errorset"
                    ),
                ),
                (
                    "vignette",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="traces",
                        to="vignettes.vignette",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RightSigns",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sign_type", models.CharField(max_length=9)),
                ("gold_class", models.CharField(max_length=20)),
                ("count", models.PositiveIntegerField()),
                (
                    "set",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="right_signs",
                        to="pipeline.errorset",
                    ),
                ),
                (
                    "trace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="right_signs", to="pipeline.trace"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "right signs",
            },
        ),
        migrations.CreateModel(
            name="Error",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("stage", models.CharField(max_length=14)),
                ("start", models.PositiveIntegerField(help_text="Of the sign, or of the row's finding.")),
                ("end", models.PositiveIntegerField()),
                (
                    "cause",
                    models.PositiveIntegerField(
                        blank=True, help_text="The start of the misclassified sign.", null=True
                    ),
                ),
                (
                    "sign_type",
                    models.CharField(
                        blank=True, help_text="Of this sign, or else of the misclassified one.", max_length=9
                    ),
                ),
                ("gold_class", models.CharField(blank=True, help_text="Of the misclassified sign.", max_length=20)),
                ("given_class", models.CharField(blank=True, max_length=20)),
                (
                    "cost",
                    models.PositiveIntegerField(default=0, help_text="The slots that this wrong class makes wrong."),
                ),
                ("confidence", models.FloatField(blank=True, null=True)),
                ("remark", models.CharField(blank=True, max_length=60)),
                ("expected", models.TextField(blank=True)),
                ("given", models.TextField(blank=True)),
                ("expected_spans", models.JSONField(default=list)),
                ("given_spans", models.JSONField(default=list)),
                (
                    "neighbours",
                    models.JSONField(default=list, help_text="[text digest, sign start, class, similarity] rows."),
                ),
                (
                    "vignette",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="errors", to="vignettes.vignette"
                    ),
                ),
                (
                    "set",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="errors",
                        to="pipeline.errorset",
                    ),
                ),
                (
                    "trace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="errors", to="pipeline.trace"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("corpus_name", models.CharField(max_length=100)),
                ("name", models.CharField(max_length=255)),
                ("options", models.JSONField(default=dict)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("content", models.BinaryField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="errorset",
            constraint=models.UniqueConstraint(
                fields=("system", "model", "corpus", "split", "seen_in_training"), name="one_set"
            ),
        ),
        migrations.AddConstraint(
            model_name="trace",
            constraint=models.UniqueConstraint(fields=("vignette", "set", "revision"), name="one_trace"),
        ),
        migrations.AddIndex(
            model_name="rightsigns",
            index=models.Index(fields=["set", "gold_class", "sign_type", "count"], name="right_signs_by_class"),
        ),
        migrations.AddIndex(
            model_name="error",
            index=models.Index(
                fields=["set", "kind", "stage", "gold_class", "given_class", "sign_type", "cost", "vignette", "start"],
                name="errors_by_filter",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["queued", "running"]), models.Q(("only", ""), _negated=True)),
                fields=("only",),
                name="one_active_job",
            ),
        ),
    ]
