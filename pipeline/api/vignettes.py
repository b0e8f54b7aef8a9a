"""Vignettes with their sentences and signs, and the templates extracted from them."""

from typing import Any

import django_filters
from django.db.models import Exists, F, OuterRef, Prefetch, Q, QuerySet
from django.utils.decorators import method_decorator
from rest_framework import mixins, serializers

from annotation.access import corpora_for, reviewers_only
from annotation.models import Role
from pipeline.api.base import ConjoinsSerializer, KeyFilter, Resource
from pipeline.models import Template
from vignettes.models import Sentence, Sign, Vignette


class SentenceSerializer(serializers.ModelSerializer):
    class Meta:
        model = Sentence
        fields = ["start", "end"]


class StandingSerializer(ConjoinsSerializer):
    status = serializers.CharField(help_text="open, conflict, agreed or decided.")
    gold = serializers.CharField(source="gold_id", allow_null=True)


class SuggestionSerializer(ConjoinsSerializer):
    sign_class = serializers.CharField(source="label")
    confidence = serializers.FloatField()
    model = serializers.CharField()


class SignSerializer(serializers.ModelSerializer):
    standing = StandingSerializer(required=False, allow_null=True, help_text="Only reviewers get this key.")
    suggestion = SuggestionSerializer(required=False, allow_null=True, help_text="Left out where you label blind.")

    class Meta:
        model = Sign
        fields = ["id", "start", "end", "type", "standing", "suggestion"]


class VignetteSerializer(serializers.ModelSerializer):
    sentences = SentenceSerializer(many=True)
    signs = SignSerializer(many=True)
    extra = serializers.DictField(required=False, help_text="The source's other columns. Only reviewers get this key.")

    class Meta:
        model = Vignette
        fields = ["id", "corpus", "source_id", "split", "text", "extra", "sentences", "signs"]

    def to_representation(self, vignette: Any) -> dict[str, Any]:
        data = super().to_representation(vignette)
        if not vignette.reviewed:
            del data["extra"]  # a spreadsheet's columns may hold labels
            for sign in data["signs"]:
                del sign["standing"]
                if vignette.is_blind:
                    del sign["suggestion"]
        return data


class VignetteFilter(django_filters.FilterSet):
    corpus = KeyFilter()
    text = django_filters.CharFilter(lookup_expr="icontains", max_length=200, help_text="Words that it holds.")

    class Meta:
        model = Vignette
        fields = ["source_id", "split"]


class Vignettes(mixins.ListModelMixin, mixins.RetrieveModelMixin, Resource):
    """The vignettes of your corpora."""

    queryset = Vignette.objects.none()
    serializer_class = VignetteSerializer
    filterset_class = VignetteFilter

    def get_queryset(self) -> QuerySet[Vignette]:
        signs = Sign.objects.select_related("standing", "suggestion").order_by("start")
        return (
            Vignette.objects.filter(corpus__in=corpora_for(self.user))
            .annotate(reviewed=Exists(corpora_for(self.user, Role.REVIEWER).filter(pk=OuterRef("corpus"))))
            .select_related("corpus")
            .prefetch_related(
                Prefetch("sentences", Sentence.objects.order_by("start")),
                Prefetch("signs", signs.defer("suggestion__ranking", "suggestion__neighbours")),
            )
        )


class TemplateSerializer(serializers.ModelSerializer):
    vignette = serializers.IntegerField(source="analysis_id")
    version = serializers.IntegerField(allow_null=True, help_text="The model version; null for the shipped model.")
    up_to_date = serializers.BooleanField(help_text="False until it has been made again after a newer label.")
    qualifiers = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Template
        exclude = ["analysis"]


class TemplateFilter(django_filters.FilterSet):
    corpus = KeyFilter("analysis__vignette__corpus")
    vignette = KeyFilter("analysis")
    finding = django_filters.CharFilter(lookup_expr="icontains", max_length=200, help_text="Words that it holds.")

    class Meta:
        model = Template
        fields = ["polarity"]


@method_decorator(reviewers_only, "list")
class Templates(mixins.ListModelMixin, Resource):
    """The findings that the live model extracted. They follow the gold, so they are for reviewers."""

    queryset = Template.objects.none()
    serializer_class = TemplateSerializer
    filterset_class = TemplateFilter

    def get_queryset(self) -> QuerySet[Template]:
        rows = Template.objects.filter(analysis__vignette__corpus__in=corpora_for(self.user, Role.REVIEWER))
        fresh = Q(analysis__revision=F("analysis__vignette__revision"))
        return rows.annotate(version=F("analysis__version"), up_to_date=fresh)
