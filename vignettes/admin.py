from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from vignettes.models import Corpus, Sentence, Sign, Vignette


class ReadOnlyAdmin(admin.ModelAdmin):
    """For rows that only the app's own functions may write."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Corpus)
class CorpusAdmin(ReadOnlyAdmin):
    list_display = ["name", "overlap", "overlap_share", "blind_test", "created"]


@admin.register(Vignette)
class VignetteAdmin(ReadOnlyAdmin):
    list_display = ["source_id", "corpus", "split", "wanted"]
    list_filter = ["corpus", "split"]
    search_fields = ["source_id"]


@admin.register(Sentence, Sign)
class SpanAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "vignette"]
    list_select_related = ["vignette"]
