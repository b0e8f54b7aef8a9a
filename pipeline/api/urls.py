from django.urls import include, path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from pipeline.api import analyze, corpora, jobs, labels, versions, vignettes

router = SimpleRouter()
router.register("analyze", analyze.Analyze, "analyze")
router.register("classes", corpora.Classes, "class")
router.register("corpora", corpora.Corpora, "corpus")
router.register("jobs", jobs.Jobs, "job")
router.register("labels", labels.Labels, "label")
router.register("templates", vignettes.Templates, "template")
router.register("versions", versions.Versions, "version")
router.register("vignettes", vignettes.Vignettes, "vignette")

urlpatterns = [
    path("", TemplateView.as_view(template_name="pipeline/api.html"), name="api_docs"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api_schema"),
    path("", include((router.urls, "api"))),
]
