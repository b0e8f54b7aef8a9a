from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotation.agreement.reliability import Estimate

register = template.Library()


@register.filter
def estimated(estimate: Estimate, is_share: bool = False) -> SafeString:
    """A figure with its interval. One that is undefined says so, and never looks like a number."""
    if estimate.value is None:
        return format_html('<span class="muted">{}</span>', "undefined")
    shown = ("{:z.1%}" if is_share else "{:z.3f}").format
    interval = " to ".join(map(shown, estimate.interval)) if estimate.interval else "no interval"
    return format_html('{} <span class="interval">{}</span>', shown(estimate.value), interval)
