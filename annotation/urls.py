from django.urls import URLPattern, path
from django.views.generic import RedirectView

from annotation.views import annotate, workbench

urlpatterns: list[URLPattern] = [
    path("", RedirectView.as_view(url="/annotate/"), name="home"),
    path("annotate/", annotate.annotate, name="annotate"),
    path("annotate/practice/", annotate.practice, name="practice"),
    path("annotate/corpus/<int:pk>/", annotate.start, name="start_queue"),
    path("annotate/save/", workbench.save, name="save_changes"),
    path("annotate/<int:pk>/", workbench.workbench, name="workbench"),
    path("annotate/<int:pk>/following/", workbench.following, name="following"),
    path("annotate/<int:pk>/mend/", workbench.mend, name="mend_break"),
    path("annotate/<int:pk>/examples/", workbench.class_examples, name="class_examples"),
]
