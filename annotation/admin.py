from django.contrib import admin

from annotation.models import Annotator, FindingKey, Flag, Label, Membership, Note, SignClass
from vignettes.admin import ReadOnlyAdmin


@admin.register(Label)
class LabelAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "sign__vignette__source_id", "sign", "annotator", "origin", "decisive", "created"]
    list_filter = ["origin", "decisive", "annotator"]
    list_select_related = ["sign__vignette", "annotator"]


@admin.register(FindingKey)
class FindingKeyAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "vignette", "section", "complete", "annotator", "decisive", "created"]
    list_select_related = ["vignette", "annotator"]


@admin.register(Flag)
class FlagAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "annotator", "created", "resolved"]
    list_select_related = ["sign", "annotator"]


@admin.register(Note)
class NoteAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "vignette", "category", "annotator", "created"]
    list_select_related = ["vignette", "annotator"]


@admin.register(SignClass)
class SignClassAdmin(ReadOnlyAdmin):
    list_display = ["name", "meaning", "like", "merged_into"]


@admin.register(Annotator)
class AnnotatorAdmin(ReadOnlyAdmin):
    list_display = ["name", "user"]


@admin.register(Membership)
class MembershipAdmin(admin.ModelAdmin):
    list_display = ["user", "corpus", "role"]
    list_filter = ["corpus", "role"]
