"""Model versions, and which is live."""

from typing import Any

from django.db.models import Prefetch, QuerySet
from django.utils.decorators import method_decorator
from django.utils.functional import SimpleLazyObject
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import corpora_for, reviewers_only, site_admin_only
from annotation.models import Role
from pipeline import retraining
from pipeline.api.base import Resource
from pipeline.models import ModelVersion
from pipeline.trials import Trial
from pipeline.versions import live_version


class TrialSerializer(serializers.Serializer):
    rival = serializers.CharField(help_text="The version that was live.")
    signs = serializers.IntegerField()
    accuracy = serializers.FloatField(allow_null=True)
    rival_accuracy = serializers.FloatField(allow_null=True)
    p = serializers.FloatField()
    verdict = serializers.CharField()


class VersionSerializer(serializers.ModelSerializer):
    live = serializers.SerializerMethodField()
    trial = serializers.SerializerMethodField()

    class Meta:
        model = ModelVersion
        fields = ["id", "live", "created", "corpora", "search", "seed", "labels", "settings", "trial", "checksum"]

    def get_live(self, version: ModelVersion) -> bool:
        return self.context["live"] == version

    @extend_schema_field(TrialSerializer)
    def get_trial(self, version: ModelVersion) -> Any:
        return TrialSerializer(Trial(**version.scores)).data


@method_decorator(reviewers_only, "list")
@method_decorator(reviewers_only, "retrieve")
class Versions(mixins.ListModelMixin, mixins.RetrieveModelMixin, Resource):
    """The trained models, for reviewers. If none is live, the shipped model is."""

    queryset = ModelVersion.objects.none()
    serializer_class = VersionSerializer

    def get_queryset(self) -> QuerySet[ModelVersion]:
        return ModelVersion.objects.prefetch_related(Prefetch("corpora", corpora_for(self.user, Role.REVIEWER)))

    def get_serializer_context(self) -> dict[str, Any]:
        return {"live": SimpleLazyObject(live_version)}

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    @method_decorator(site_admin_only)
    def promote(self, request: Request, pk: str) -> Response:
        """Make this version live. To roll back, promote the earlier one. For site admins."""
        retraining.promote(version := self.get_object(), self.user)
        return Response(self.get_serializer(version).data)

    @extend_schema(request=None, responses={204: None})
    @action(detail=False, methods=["post"], url_path="base/promote")
    @method_decorator(site_admin_only)
    def promote_base(self, request: Request) -> Response:
        """Make the shipped model live. For site admins."""
        retraining.promote(None, self.user)
        return Response(status=204)
