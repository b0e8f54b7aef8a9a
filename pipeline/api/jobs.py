"""Watching, starting and cancelling jobs."""

from django.db.models import QuerySet
from django.utils.decorators import method_decorator
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import site_admin_only
from pipeline import jobs
from pipeline.api.base import Resource, key_field
from pipeline.models import Job
from pipeline.retraining import start_retrain
from vignettes.marking import BadInputError
from vignettes.models import Corpus


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "title", "state", "stage", "progress", "log", "outcome", "link", "created", "finished"]


class RetrainSerializer(serializers.Serializer):
    corpora = serializers.ListField(
        child=key_field(), required=False, min_length=1, max_length=1000, help_text="Their ids. Default: all."
    )
    search = serializers.BooleanField(default=False, help_text="Tune the paper's features and settings.")
    promote = serializers.BooleanField(default=False, help_text="Make it live whatever it scores.")


class Jobs(mixins.ListModelMixin, mixins.RetrieveModelMixin, Resource):
    """The jobs that you started. A site admin sees all."""

    queryset = Job.objects.none()
    serializer_class = JobSerializer
    filterset_fields = ["state"]

    def get_queryset(self) -> QuerySet[Job]:
        return Job.objects.visible_to(self.user).defer("arguments")

    @extend_schema(request=RetrainSerializer, responses={202: JobSerializer})
    @action(detail=False, methods=["post"])
    @method_decorator(site_admin_only)
    def retrain(self, request: Request) -> Response:
        """Start a retrain, or get the one that is under way. For site admins."""
        given = self.given(RetrainSerializer)
        keys = set(given.pop("corpora", []))
        if len(corpora := list(Corpus.objects.filter(pk__in=keys))) < len(keys):
            raise BadInputError("one of those corpora does not exist")
        return Response(JobSerializer(start_retrain(corpora, user=self.user, **given)).data, 202)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Stop a job. One that has ended is left as it is."""
        jobs.cancel(self.get_object())
        return Response(JobSerializer(self.get_object()).data)
