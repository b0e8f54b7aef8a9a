from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from pipeline.models import Job, ModelVersion, Promotion, Template
from vignettes.admin import ReadOnlyAdmin


@admin.register(ModelVersion)
class ModelVersionAdmin(ReadOnlyAdmin):
    change_list_template = "admin/model_versions.html"
    list_display = ["__str__", "created", "user", "search"]


@admin.register(Promotion)
class PromotionAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "created", "user"]
    list_select_related = ["user"]


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ["title", "state", "stage", "created", "outcome"]
    list_filter = ["state"]


@admin.register(Template)
class TemplateAdmin(ReadOnlyAdmin):
    list_display = ["finding", "polarity", "technique", "system", "location", "qualifiers", "analysis", "up_to_date"]
    list_filter = ["polarity"]
    search_fields = ["finding"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Template]:
        rows = super().get_queryset(request).select_related("analysis__vignette", "analysis__version")
        return rows.defer("analysis__version__content", "analysis__version__scores")

    @admin.display(boolean=True, description="follows the newest labels")
    def up_to_date(self, template: Template) -> bool:
        return template.analysis.revision == template.analysis.vignette.revision
