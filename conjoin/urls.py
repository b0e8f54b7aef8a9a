from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path

from conjoin import first_run
from conjoin.health import health

admin.site.site_header = admin.site.site_title = "Conjoin"

urlpatterns = [
    path("setup/<str:token>/", first_run.create_admin, name="setup"),
    path("health/", health, name="health"),
    path("login/", auth.LoginView.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path(
        "account/password/",
        auth.PasswordChangeView.as_view(template_name="registration/password.html", success_url="/"),
        name="password",
    ),
    path("api/", include("pipeline.api.urls")),
    path("admin/", admin.site.urls),
    path("", include("annotation.urls")),
    path("", include("pipeline.urls")),
]
