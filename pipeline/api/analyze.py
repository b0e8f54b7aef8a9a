"""Analysing texts that the site need not hold."""

from typing import Any

from drf_spectacular.utils import OpenApiExample, PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import refuse_blind_texts
from pipeline.api.base import Resource
from pipeline.engine.analysis import EXTRACTORS, System, analyze
from pipeline.versions import live_model, with_current_classes
from vignettes import jsonl
from vignettes.marking import located, text_document
from vignettes.segment import MAX_TEXT

MAX_TEXTS = 200


class TextsSerializer(serializers.Serializer):
    text = serializers.CharField(required=False, trim_whitespace=False, max_length=MAX_TEXT)
    texts = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False), required=False, min_length=1, max_length=MAX_TEXTS
    )
    extractor = serializers.ChoiceField(EXTRACTORS, default=EXTRACTORS[0])
    first_finding = serializers.BooleanField(default=False, help_text="At most one finding a sentence.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if ("text" in given) == ("texts" in given):
            raise serializers.ValidationError("Give either text or texts.")
        if sum(map(len, given.get("texts", []))) > MAX_TEXT:
            raise serializers.ValidationError(f"The texts may have {MAX_TEXT:,} characters in all.")
        return given


class AnalysedSerializer(serializers.Serializer):
    """A record of corpus JSONL, as `conjoin analyze` prints it."""

    id = serializers.CharField()
    model = serializers.CharField()
    text = serializers.CharField()
    sentences = serializers.ListField(child=serializers.DictField(), help_text="With section and simple sentences.")
    signs = serializers.ListField(child=serializers.DictField(), help_text="With class, conjoins and confidence.")
    findings = serializers.ListField(child=serializers.DictField(), help_text="Present, or absent if negated.")
    uncertain = serializers.ListField(child=serializers.DictField(), required=False, help_text="Only suspected.")


class BatchSerializer(serializers.Serializer):
    results = AnalysedSerializer(many=True)


class Analyze(Resource):
    @extend_schema(
        operation_id="analyze",
        request=TextsSerializer,
        responses={200: PolymorphicProxySerializer("Analysis", [AnalysedSerializer, BatchSerializer], None)},
        examples=[OpenApiExample("A text", {"text": "Examination shows no rubs or gallops."}, request_only=True)],
    )
    def create(self, request: Request) -> Response:
        """Analyse a text, or a batch of texts, with the live model's default classifier. Nothing is stored."""
        given, documents = self.given(TextsSerializer), []
        for n, text in enumerate(given.get("texts") or [given["text"]]):
            with located(f"texts[{n}]" if "texts" in given else "text"):
                documents.append(document := text_document(text))
                document.id = document.digest[:12]
        refuse_blind_texts(self.user, [document.text for document in documents])
        system = System(extractor=given["extractor"], first_finding=given["first_finding"])
        results = [jsonl.to_dict(result) for result in analyze(documents, with_current_classes(live_model()), system)]
        return Response({"results": results} if "texts" in given else results[0])
