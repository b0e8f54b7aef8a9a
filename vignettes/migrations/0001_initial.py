import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Corpus",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                ("is_starter", models.BooleanField(default=False, editable=False)),
                (
                    "blind_test",
                    models.BooleanField(default=True, verbose_name="label the test split without suggestions"),
                ),
                (
                    "overlap",
                    models.PositiveSmallIntegerField(default=1, verbose_name="annotators for each shared vignette"),
                ),
                (
                    "overlap_share",
                    models.PositiveSmallIntegerField(
                        default=100, verbose_name="percentage of vignettes that are shared"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "verbose_name_plural": "corpora",
                "ordering": ["is_starter", "name"],
            },
        ),
        migrations.CreateModel(
            name="Vignette",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source_id", models.CharField(max_length=200)),
                ("digest", models.CharField(db_index=True, max_length=32)),
                ("split", models.CharField(choices=[("train", "train"), ("test", "test")], max_length=5)),
                ("wanted", models.PositiveSmallIntegerField(default=1, verbose_name="annotators wanted")),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0, help_text="Rises with each label, key or mended sentence break."
                    ),
                ),
                ("extra", models.JSONField(blank=True, default=dict, verbose_name="source columns")),
                ("text", models.TextField()),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="vignettes", to="vignettes.corpus"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sign",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("and", "and"),
                            ("but", "but"),
                            ("or", "or"),
                            ("comma", "comma"),
                            ("comma-and", "comma-and"),
                            ("comma-but", "comma-but"),
                            ("comma-or", "comma-or"),
                            ("semicolon", "semicolon"),
                        ],
                        max_length=9,
                    ),
                ),
                (
                    "vignette",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="signs",
                        to="vignettes.vignette",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                (
                    "vignette",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sentences", to="vignettes.vignette"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="vignette",
            constraint=models.UniqueConstraint(fields=("corpus", "source_id"), name="one_vignette_per_id"),
        ),
        migrations.AddConstraint(
            model_name="sign",
            constraint=models.UniqueConstraint(fields=("vignette", "start"), name="one_sign_per_place"),
        ),
    ]
