from django.urls import path

from pipeline.views import choices, exports, gazetteers, imports, jobs, keys, preview, reports, versions, vignettes

urlpatterns = [
    path("corpora/import/", imports.import_page, name="import"),
    path("corpora/import/<int:pk>/", imports.import_preview, name="import_preview"),
    path("corpora/<int:pk>/export/", exports.export, name="export"),
    path("corpora/<int:pk>/export/<slug:name>/", exports.export, name="export"),
    path("models/", versions.models, name="models"),
    path("models/retrain/", versions.retrain, name="retrain"),
    path("models/base/promote/", versions.promote, name="promote"),
    path("models/<int:pk>/", versions.version, name="version"),
    path("models/<int:pk>/promote/", versions.promote, name="promote"),
    path("models/gazetteers/", gazetteers.gazetteers, name="gazetteers"),
    path("models/gazetteers/<slug:kind>/", gazetteers.gazetteers, name="gazetteer"),
    path("jobs/<int:pk>/", jobs.job, name="job"),
    path("jobs/<int:pk>/cancel/", jobs.cancel_job, name="cancel_job"),
    path("models/reports/", reports.reports, name="reports"),
    path("models/reports/<int:pk>/", reports.report, name="report"),
    path("models/reports/<int:pk>/<slug:name>.<slug:suffix>", reports.report_table, name="report_table"),
    path("annotate/<int:pk>/preview/", preview.preview, name="preview"),
    path("annotate/<int:pk>/conjoins/", preview.conjoins, name="conjoins"),
    path("annotate/<int:pk>/suggestions/", preview.suggestions, name="suggestions"),
    path("annotate/<int:pk>/key/", keys.key_editor, name="key_editor"),
    path("corpora/vignettes/", vignettes.vignettes, name="vignettes"),
    path("corpora/vignettes/<int:pk>/", vignettes.vignette, name="vignette"),
    path("adjudicate/<int:pk>/choice/", choices.choice, name="choice"),
]
