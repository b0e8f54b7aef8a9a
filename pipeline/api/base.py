"""What the API's resources share."""

from typing import Any

import django_filters
from django import forms
from django.contrib.auth.models import User
from django.db.models import BigIntegerField
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers, viewsets

from pipeline.api.paging import KEY

MAX_KEY = BigIntegerField.MAX_BIGINT


class Resource(viewsets.GenericViewSet):
    """``queryset`` only tells the schema its model: ``get_queryset`` gives the rows that the user may have."""

    lookup_value_regex = KEY

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def given(self, serializer: type[serializers.Serializer]) -> dict[str, Any]:
        """The request's body, checked."""
        body = serializer(data=self.request.data)
        body.is_valid(raise_exception=True)
        return body.validated_data


@extend_schema_field(OpenApiTypes.INT)
class KeyFilter(django_filters.Filter):
    """By a row's key, with no look-up that could tell whether the row exists."""

    field_class = forms.IntegerField

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, min_value=0, max_value=MAX_KEY, **kwargs)


def key_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_KEY, **options)


def span_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2, **options)


class ConjoinsSerializer(serializers.Serializer):
    left = serializers.SerializerMethodField()
    right = serializers.SerializerMethodField()

    @extend_schema_field(span_field(allow_null=True))
    def get_left(self, row: Any) -> tuple[int, int] | None:
        return row.conjoins[0]

    @extend_schema_field(span_field(allow_null=True))
    def get_right(self, row: Any) -> tuple[int, int] | None:
        return row.conjoins[1]
