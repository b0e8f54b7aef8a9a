"""Corpora: listing and starting them, adding vignettes, and exporting."""

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.utils.decorators import method_decorator
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import corpora_for, corpus_for, site_admin_only
from annotation.formats.records import attempt
from annotation.import_plan import plan_import
from annotation.importing import corpus_name
from annotation.models import Role, SignClass
from pipeline.api.base import Resource
from pipeline.api.jobs import JobSerializer
from pipeline.exports.corpus import FORMATS
from pipeline.models import Job
from pipeline.views.exports import download
from vignettes import jsonl
from vignettes.marking import BadInputError
from vignettes.models import MAX_NAME, Corpus

MAX_ADDED = 1_000


class CorpusSerializer(serializers.ModelSerializer):
    name = serializers.CharField(max_length=MAX_NAME)

    class Meta:
        model = Corpus
        read_only_fields = ["is_starter", "blind_test", "overlap", "overlap_share", "created"]
        fields = ["id", "name", *read_only_fields]


class AdditionSerializer(serializers.Serializer):
    vignettes = serializers.ListField(
        child=serializers.DictField(), min_length=1, max_length=MAX_ADDED, help_text="Records of corpus JSONL."
    )
    annotator = serializers.CharField(required=False, max_length=150, help_text="Whose labels they are. Default: gold.")
    split_by = serializers.CharField(required=False, max_length=100, help_text="The key that decides the split.")
    skip_refused = serializers.BooleanField(default=False, help_text="Store the rest even if some are refused.")
    dry_run = serializers.BooleanField(default=False)


class VerdictSerializer(serializers.Serializer):
    place = serializers.CharField()
    reason = serializers.CharField(help_text="For a vignette that is added, its source id.")


class PlanSerializer(serializers.Serializer):
    stored = serializers.BooleanField()
    added = VerdictSerializer(many=True)
    skipped = VerdictSerializer(many=True)
    refused = VerdictSerializer(many=True)


class Corpora(mixins.ListModelMixin, mixins.RetrieveModelMixin, Resource):
    """The corpora that you have a part in."""

    queryset = Corpus.objects.none()
    serializer_class = CorpusSerializer
    filterset_fields = ["name"]

    def get_queryset(self) -> QuerySet[Corpus]:
        return corpora_for(self.user)

    @method_decorator(site_admin_only)
    def create(self, request: Request) -> Response:
        """Start an empty corpus. For site admins."""
        corpus, is_new = Corpus.objects.get_or_create(name=corpus_name(self.given(CorpusSerializer)["name"]))
        if not is_new:
            raise BadInputError("there is already a corpus of that name")
        return Response(CorpusSerializer(corpus).data, 201)

    @extend_schema(operation_id="corpora_add_vignettes", request=AdditionSerializer, responses=PlanSerializer)
    @action(detail=True, methods=["post"])
    def vignettes(self, request: Request, pk: str) -> Response:
        """Add vignettes, with any labels. If one is refused, none is stored (400). For the corpus's admins."""
        corpus, given = corpus_for(self.user, int(pk), Role.ADMIN), self.given(AdditionSerializer)
        records = (attempt(f"vignettes[{n}]", jsonl.from_dict, row) for n, row in enumerate(given["vignettes"]))
        plan = plan_import(records, corpus, given.get("annotator"), given.get("split_by"))
        sound = given["skip_refused"] or not plan.refused
        if stored := sound and not given["dry_run"]:
            plan.store(corpus, lambda done: None)
        return Response(PlanSerializer(vars(plan) | {"stored": stored}).data, 200 if sound else 400)

    @extend_schema(
        parameters=[OpenApiParameter("name", str, "path", enum=list(FORMATS), description="The format.")],
        responses={(200, "*/*"): OpenApiTypes.BINARY, 202: JobSerializer},
    )
    @action(detail=True, url_path="export/(?P<name>[a-z-]+)")
    def export(self, request: Request, pk: str, name: str) -> HttpResponseBase:
        """The corpus as a file, for its reviewers. After a 202, ask again once that job has tagged the texts."""
        result = download(corpus_for(self.user, int(pk), Role.REVIEWER), name, self.user)
        return Response(JobSerializer(result).data, 202) if isinstance(result, Job) else result


class ClassSerializer(serializers.ModelSerializer):
    like = serializers.CharField(help_text="The built-in class that it rewrites like.")

    class Meta:
        model = SignClass
        exclude = ["position"]


class Classes(mixins.ListModelMixin, Resource):
    """The scheme. A merged class still stands on the labels that were given with it."""

    queryset = SignClass.objects.all()
    serializer_class = ClassSerializer
    pagination_class = None
