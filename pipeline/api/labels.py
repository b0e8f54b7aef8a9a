"""Reading and giving labels."""

import django_filters
from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import corpora_for
from annotation.curation.decisions import decide
from annotation.models import Label, Role
from annotation.work.labelling import MAX_COMMENT, save_label, sign_to_label
from pipeline.api.base import ConjoinsSerializer, KeyFilter, Resource, key_field, span_field


class LabelSerializer(ConjoinsSerializer, serializers.ModelSerializer):
    vignette = serializers.IntegerField(source="sign.vignette_id")
    annotator = serializers.CharField(allow_null=True, help_text="Null for gold from a file.")

    class Meta:
        model = Label
        fields = [
            *("id", "sign", "vignette", "annotator", "sign_class", "left", "right"),
            *("origin", "decisive", "replaces", "note", "created"),
        ]


class NewLabelSerializer(serializers.Serializer):
    sign = key_field()
    sign_class = serializers.CharField(max_length=20, allow_null=True, help_text="Null withdraws your label.")
    left = span_field(allow_null=True, default=None)
    right = span_field(allow_null=True, default=None)
    seen = key_field(required=False, allow_null=True, help_text="The row that this replaces. If it is not, 409.")
    request = serializers.UUIDField(required=False, help_text="Choose one, and sending the label again adds nothing.")
    decisive = serializers.BooleanField(default=False, help_text="Make it the gold. For reviewers.")
    note = serializers.CharField(required=False, max_length=MAX_COMMENT, help_text="The reason for a decision.")

    def validate(self, given: dict) -> dict:
        if "request" in given if given["decisive"] else "note" in given:
            raise serializers.ValidationError("Only a decision takes a note, and it takes seen in place of request.")
        return given


class LabelFilter(django_filters.FilterSet):
    corpus = KeyFilter("sign__vignette__corpus")
    vignette = KeyFilter("sign__vignette")
    sign = KeyFilter()
    annotator = django_filters.CharFilter("annotator__name")
    sign_class = django_filters.CharFilter()
    after = KeyFilter("pk", "gt", help_text="Only rows with a higher id.")
    current = django_filters.BooleanFilter(method="keep_current", help_text="Neither replaced nor a withdrawal.")

    class Meta:
        model = Label
        fields = ["origin", "decisive"]

    def keep_current(self, labels: QuerySet[Label], name: str, wanted: bool) -> QuerySet[Label]:
        return labels.current() if wanted else labels.exclude(pk__in=Label.objects.current())  # type: ignore[attr-defined]


class Labels(mixins.ListModelMixin, mixins.RetrieveModelMixin, Resource):
    """Every label with its history where you review, and your own elsewhere. Rows are never changed or deleted."""

    queryset = Label.objects.none()
    serializer_class = LabelSerializer
    filterset_class = LabelFilter

    def get_queryset(self) -> QuerySet[Label]:
        reviewed = Q(sign__vignette__corpus__in=corpora_for(self.user, Role.REVIEWER))
        own = Q(sign__vignette__corpus__in=corpora_for(self.user), annotator__user=self.user, decisive=False)
        return Label.objects.filter(reviewed | own).select_related("sign", "annotator")

    @extend_schema(request=NewLabelSerializer)
    def create(self, request: Request) -> Response:
        """Label a sign, in place of any label that you gave it before."""
        given = self.given(NewLabelSerializer)
        sign, decisive = sign_to_label(self.user, given.pop("sign")), given.pop("decisive")
        key = decide(self.user, sign, **given).pk if decisive else save_label(self.user, sign, **given)
        return Response(LabelSerializer(Label.objects.get(pk=key)).data, 201)
