"""Driving the workbench by keyboard."""

from django.urls import reverse

from annotation.models import Label


def open_workbench(page, vignette, **query):
    page.goto(reverse("workbench", args=[vignette.pk], query=query))
    page.wait_for_selector("#choices[data-ready]")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def choose(page, words):
    page.keyboard.type(words)
    page.keyboard.press("Enter")


def saved_labels(page):
    """The current labels in the order that they were saved, once the page has sent them all."""
    page.wait_for_selector("#outbox[data-state=saved]", state="attached")
    return list(Label.objects.votes().order_by("pk"))


def saved_classes(page):
    return [label.sign_class_id for label in saved_labels(page)]
